package dev.rouse.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.agent.FailWhen;
import dev.rouse.failure.Category;
import dev.rouse.failure.Output;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import dev.rouse.failure.classifier.Classifier;
import dev.rouse.failure.classifier.Evidence;
import dev.rouse.failure.classifier.Rules;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.template.When;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** What the output of an attempt that succeeded is worth. */
final class Results {

    private static final Pattern OPENS_JSON = Pattern.compile("\\uFEFF?\\s*+(\\[\\s*+)?\\{\\s*+\"");

    private Results() {}

    /** Parsed where all of it is JSON, and otherwise a string. */
    static @Nullable RawJson of(Output output) {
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

    /** The failure that a transport's {@code fail_when} makes of a result, if any. */
    static @Nullable Verdict refusal(
            @Nullable When failWhen, Evidence evidence, @Nullable RawJson result, Rules rules, Instant now) {
        if (failWhen == null) {
            return null;
        }
        Output output = evidence.output();
        if (output.truncated() && OPENS_JSON.matcher(output.start()).lookingAt()) {
            return Verdict.of(
                    Category.CONTRACT,
                    Progress.UNCERTAIN,
                    "result_too_large",
                    "The result is over the limit of 1 MiB, so fail_when cannot be checked");
        }
        return new FailWhen(failWhen).matches(result) ? Classifier.classify(evidence, rules, now) : null;
    }
}
