package dev.rouse.access;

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
import org.springframework.http.HttpHeaders;

/** Lets a request through only with a known key. */
final class BearerFilter implements Filter {

    private final Authenticator authenticator;

    BearerFilter(Authenticator authenticator) {
        this.authenticator = authenticator;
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
            caller = authenticator.identify(request.getHeader(HttpHeaders.AUTHORIZATION), path);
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
}
