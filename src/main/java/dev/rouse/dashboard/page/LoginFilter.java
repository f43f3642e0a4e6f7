package dev.rouse.dashboard.page;

import dev.rouse.access.Caller;
import dev.rouse.web.Problems;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.springframework.dao.DataAccessException;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;

/** Makes a request with a login's cookie the admin's. */
final class LoginFilter extends OncePerRequestFilter {

    private final Logins logins;
    private final ErrorPages errors;

    LoginFilter(Logins logins, ErrorPages errors) {
        this.logins = logins;
        this.errors = errors;
    }

    static Authentication admin() {
        return UsernamePasswordAuthenticationToken.authenticated(Caller.ADMIN.name(), null, List.of());
    }

    /** The page that says that the database is away needs its style sheets. */
    @Override
    protected boolean shouldNotFilter(HttpServletRequest request) {
        return request.getRequestURI().startsWith(Links.ASSETS);
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        try {
            if (logins.isLoggedIn(request)) {
                SecurityContextHolder.getContext().setAuthentication(admin());
            }
            chain.doFilter(request, response);
        } catch (DataAccessException failure) {
            errors.write(Problems.of(failure), response);
        }
    }
}
