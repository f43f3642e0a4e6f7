package dev.rouse.access;

import dev.rouse.problem.Problem;
import dev.rouse.web.Problems;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/** Lets a request through only with a known key. */
final class BearerFilter implements Filter {

    private static final Pattern REPORTS =
            Pattern.compile("/api/v1/deliveries/[^/]+/(heartbeat|complete|fail|run/(begin|progress|end))");

    private final Supplier<List<Credentials>> credentials;

    BearerFilter(Supplier<List<Credentials>> credentials) {
        this.credentials = credentials;
    }

    @Override
    public void doFilter(ServletRequest servletRequest, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        var request = (HttpServletRequest) servletRequest;
        String path = request.getServletPath();
        if (path.equals("/actuator/health") || path.startsWith("/actuator/health/")) {
            chain.doFilter(request, response);
            return;
        }
        Caller caller;
        try {
            caller = identify(request.getHeader(HttpHeaders.AUTHORIZATION), path);
        } catch (RuntimeException e) {
            Problems.write(Problems.of(e), (HttpServletResponse) response);
            return;
        }
        var authenticated = new HttpServletRequestWrapper(request) {
            @Override
            public Caller getUserPrincipal() {
                return caller;
            }
        };
        chain.doFilter(authenticated, response);
    }

    private Caller identify(@Nullable String authorization, String path) {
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
