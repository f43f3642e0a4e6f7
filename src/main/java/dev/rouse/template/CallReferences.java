package dev.rouse.template;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** What {@code ${call.…}} may refer to in a transport's templates. */
public final class CallReferences {

    private static final String ROOT = "call";
    private static final String TOKEN = "attempt_token";
    private static final List<String> PLAIN_FIELDS = List.of(
            "delivery_id",
            "trigger_id",
            "idempotency_key",
            "attempt",
            "max_attempts",
            "from",
            "to",
            "type",
            "priority",
            "thread_key",
            "subject",
            "content",
            "created_at");
    private static final List<String> NESTED_FIELDS = List.of("payload", "last_error", "earlier");
    private static final String EXAMPLES = "${call.FIELD}, where FIELD is one of " + String.join(", ", PLAIN_FIELDS)
            + ", " + String.join(", ", NESTED_FIELDS);

    /** The whole call or any part of it, but not its token by name. */
    public static final Roots ROOTS = new Roots(CallReferences::isValid, EXAMPLES);

    public static final Roots ROOTS_WITH_TOKEN =
            new Roots(reference -> isValid(reference) || isToken(reference), EXAMPLES + ", " + TOKEN);

    private CallReferences() {}

    /** A field that this call leaves out is null. A path that its payload lacks is a mistake, as in a workflow. */
    public static Function<Reference, RawJson> valuesIn(RawJson call, Stream<Reference> references) {
        Map<Reference, RawJson> found = Reference.findIn(call, 0, references.toList());
        return reference -> {
            RawJson value = found.get(reference);
            if (value == null && reference.path().get(0).equals("payload")) {
                throw Problem.invalid("There is no value at " + Texts.quote(reference.text()));
            }
            return requireNonNullElse(
                    value, reference.path().equals(List.of("earlier")) ? new RawJson("[]") : JsonSlices.NULL);
        };
    }

    public static boolean givesToken(Reference reference) {
        return reference.path().isEmpty() || isToken(reference);
    }

    private static boolean isToken(Reference reference) {
        return reference.root().equals(ROOT) && reference.path().equals(List.of(TOKEN));
    }

    private static boolean isValid(Reference reference) {
        List<String> path = reference.path();
        return reference.root().equals(ROOT)
                && (path.isEmpty()
                        || NESTED_FIELDS.contains(path.get(0))
                        || (path.size() == 1 && PLAIN_FIELDS.contains(path.get(0))));
    }
}
