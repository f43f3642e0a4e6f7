package dev.rouse.access;

import dev.rouse.problem.Problem;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/** Turns a request's bearer key into its caller. */
@Component
public class Authenticator {
    private static final Pattern REPORTS =
            Pattern.compile("/api/v1/deliveries/[^/]+/(heartbeat|complete|fail|run/(begin|progress|end))");

    private final Supplier<List<Credentials>> credentials;

    Authenticator(ObjectProvider<Credentials> kinds) {
        // It is made while the server starts, which is too early to open the database.
        this.credentials = SingletonSupplier.of(() -> kinds.stream().toList());
    }

    public Caller identify(@Nullable String authorization, String path) {
        String key = Credentials.keyIn(authorization)
                .orElseThrow(() -> unauthorized("is missing; send \"Authorization: Bearer KEY\""));
        for (Credentials kind : credentials.get()) {
            Caller caller = kind.identify(key).orElse(null);
            if (caller != null) {
                if (caller.role() == Caller.Role.REPORTER
                        && !REPORTS.matcher(path).matches()) {
                    throw unauthorized(
                            "this attempt token serves only for heartbeat, complete and fail; a command's acts as its agent's key only while the command runs");
                }
                return caller.withKeyCheck(() -> identify(authorization, path));
            }
        }
        throw unauthorized("the key is unknown or revoked");
    }

    private static Problem unauthorized(String reason) {
        return new Problem(HttpStatus.UNAUTHORIZED, "unauthorized", reason).in(HttpHeaders.AUTHORIZATION);
    }
}
