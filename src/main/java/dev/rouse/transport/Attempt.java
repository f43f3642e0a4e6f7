package dev.rouse.transport;

import static java.util.Objects.requireNonNull;

import dev.rouse.agent.Agent;
import dev.rouse.agent.Transport;
import dev.rouse.command.EndedCommand;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.TraceContext;
import dev.rouse.failure.Output;
import dev.rouse.failure.Verdict;
import dev.rouse.failure.classifier.Classifier;
import dev.rouse.failure.classifier.Evidence;
import dev.rouse.json.RawJson;
import dev.rouse.template.When;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** An attempt that has been counted and committed, with all that a transport needs for it. */
public record Attempt(OpenDelivery delivery, Agent agent, Call call, TraceContext trace) {

    /** The transport that it goes by, as the database has it. */
    public Transport transport() {
        return requireNonNull(agent.transport(delivery.via()));
    }

    Outcome failed(Verdict verdict) {
        return new Outcome.Failed(delivery, verdict);
    }

    /** A success unless the evidence says otherwise. */
    Outcome judge(
            Output output,
            Output errorOutput,
            @Nullable Integer httpStatus,
            @Nullable Integer exitCode,
            @Nullable String retryAfter,
            Instant now) {
        var evidence = new Evidence(output, errorOutput, httpStatus, exitCode, retryAfter, call.texts());
        return Classifier.judge(evidence, agent.rules(), now)
                .map(this::failed)
                .orElseGet(() -> applyFailWhen(evidence, Results.of(output), now));
    }

    Outcome judge(EndedCommand ended, Instant now) {
        return CommandOutcome.of(ended, call.texts(), agent.rules(), transport().failWhen(), now)
                .forDelivery(delivery);
    }

    private Outcome applyFailWhen(Evidence evidence, @Nullable RawJson result, Instant now) {
        When stated =
                isAcknowledgement(evidence.httpStatus()) ? null : transport().failWhen();
        Verdict refusal = Results.refusal(stated, evidence, result, agent.rules(), now);
        return refusal != null
                ? failed(refusal)
                : new Outcome.Succeeded(delivery, result, evidence.output().truncated());
    }

    /** Whether this status means only that the work has begun, and that its result will be reported later. */
    boolean isAcknowledgement(@Nullable Integer httpStatus) {
        return delivery.byToken() && httpStatus != null && httpStatus == HttpStatus.ACCEPTED.value();
    }
}
