package dev.rouse.hook;

import dev.rouse.failure.CredentialFinder;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import dev.rouse.template.Reference;
import dev.rouse.template.Roots;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a hook's templates may refer to: the request's body and its headers. */
final class RequestValues {

    /** These hold the hook's own secret, or what a proxy or browser added. */
    private static final Set<String> NEVER_SHOWN = Set.of("authorization", "proxy-authorization", "cookie");

    static final Roots ROOTS = new Roots(
            reference -> reference.root().equals("body")
                    || (reference.root().equals("headers")
                            && (reference.path().isEmpty() || !NEVER_SHOWN.contains(headerName(reference)))),
            "${body.KEY} or ${headers['NAME']} (not Authorization or Cookie)");

    private final HookRequest request;
    private final RawJson body;
    private final Map<Reference, RawJson> inBody;

    RequestValues(HookRequest request, RawJson body, List<Reference> references) {
        this.request = request;
        this.body = body;
        this.inBody = Reference.findIn(
                body,
                0,
                references.stream()
                        .filter(reference -> reference.root().equals("body"))
                        .toList());
    }

    RawJson body() {
        return body;
    }

    RawJson get(Reference reference) {
        RawJson value = reference.root().equals("body") ? inBody.get(reference) : header(reference);
        if (value == null) {
            throw Problem.unprocessable(
                    "reference_unresolved", Texts.quote(reference.text()) + " is not in the request");
        }
        return value;
    }

    private @Nullable RawJson header(Reference reference) {
        if (reference.path().isEmpty()) {
            return RawJson.of(headersWithoutCredentials());
        }
        String value =
                reference.path().size() == 1 ? request.header(reference.path().get(0)) : null;
        return value == null ? null : RawJson.of(value);
    }

    private Map<String, String> headersWithoutCredentials() {
        Map<String, String> headers = new LinkedHashMap<>();
        request.headers().forEach(field -> {
            String name = field.getLowerCaseName();
            if (!NEVER_SHOWN.contains(name)
                    && CredentialFinder.in(name, field.getValue()).isEmpty()) {
                headers.putIfAbsent(name, field.getValue());
            }
        });
        return headers;
    }

    private static String headerName(Reference reference) {
        return reference.path().get(0).toLowerCase(Locale.ROOT);
    }
}
