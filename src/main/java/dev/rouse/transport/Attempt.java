package dev.rouse.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rouse.agent.Agent;
import dev.rouse.agent.FailWhen;
import dev.rouse.agent.Transport;
import dev.rouse.command.EndedCommand;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.TraceContext;
import dev.rouse.failure.Category;
import dev.rouse.failure.Output;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import dev.rouse.failure.classifier.Classifier;
import dev.rouse.failure.classifier.Evidence;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.template.When;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import tools.jackson.core.JacksonException;

/** An attempt that has been counted and committed, with all that a transport needs for it. */
public record Attempt(OpenDelivery delivery, Agent agent, Call call, TraceContext trace) {

    private static final Pattern OPENS_JSON = Pattern.compile("\\uFEFF?\\s*+(\\[\\s*+)?\\{\\s*+\"");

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
                .orElseGet(() -> applyFailWhen(evidence, resultOf(output), now));
    }

    Outcome judge(EndedCommand ended, Instant now) {
        List<String> senderTexts = call.texts();
        return ended.failure(senderTexts, agent.rules(), now).map(this::failed).orElseGet(() -> {
            Output output = ended.result();
            var evidence = new Evidence(output, ended.printed().errorOutput(), null, 0, null, senderTexts);
            return applyFailWhen(evidence, ended.isAnswer() ? RawJson.of(output.text()) : resultOf(output), now);
        });
    }

    private Outcome applyFailWhen(Evidence evidence, @Nullable RawJson result, Instant now) {
        Output output = evidence.output();
        When stated = transport().failWhen();
        if (stated != null && !isAcknowledgement(evidence.httpStatus())) {
            if (output.truncated() && OPENS_JSON.matcher(output.start()).lookingAt()) {
                return failed(Verdict.of(
                        Category.CONTRACT,
                        Progress.UNCERTAIN,
                        "result_too_large",
                        "The result is over the limit of 1 MiB, so fail_when cannot be checked"));
            }
            if (new FailWhen(stated).matches(result)) {
                return failed(Classifier.classify(evidence, agent.rules(), now));
            }
        }
        return new Outcome.Succeeded(delivery, result, output.truncated());
    }

    /** Whether this status means only that the work has begun, and that its result will be reported later. */
    boolean isAcknowledgement(@Nullable Integer httpStatus) {
        return delivery.byToken() && httpStatus != null && httpStatus == HttpStatus.ACCEPTED.value();
    }

    /** Parsed where all of it is JSON, and otherwise a string. */
    private static @Nullable RawJson resultOf(Output output) {
        if (output.size() == 0) {
            return null;
        }
        String text = output.text();
        try {
            return output.truncated() ? RawJson.of(text) : Json.MAPPER.readValue(text.getBytes(UTF_8), RawJson.class);
        } catch (JacksonException notJson) {
            return RawJson.of(text);
        }
    }
}
