package dev.rouse.transport;

import dev.rouse.command.EndedCommand;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.failure.Output;
import dev.rouse.failure.Verdict;
import dev.rouse.failure.classifier.Evidence;
import dev.rouse.failure.classifier.Rules;
import dev.rouse.json.RawJson;
import dev.rouse.template.When;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a command's run has come to, on a node or in a runner: a failure, or else a result. */
public record CommandOutcome(
        @Nullable Verdict failure, @Nullable RawJson result, boolean truncated) {

    public static CommandOutcome failed(Verdict verdict) {
        return new CommandOutcome(verdict, null, false);
    }

    public static CommandOutcome of(
            EndedCommand ended, List<String> senderTexts, Rules rules, @Nullable When failWhen, Instant now) {
        return ended.failure(senderTexts, rules, now)
                .map(CommandOutcome::failed)
                .orElseGet(() -> {
                    Output output = ended.result();
                    var evidence = new Evidence(output, ended.printed().errorOutput(), null, 0, null, senderTexts);
                    RawJson result = ended.isAnswer() ? RawJson.of(output.text()) : Results.of(output);
                    Verdict refusal = Results.refusal(failWhen, evidence, result, rules, now);
                    return refusal == null ? new CommandOutcome(null, result, output.truncated()) : failed(refusal);
                });
    }

    public Outcome forDelivery(OpenDelivery delivery) {
        return failure == null
                ? new Outcome.Succeeded(delivery, result, truncated)
                : new Outcome.Failed(delivery, failure);
    }
}
