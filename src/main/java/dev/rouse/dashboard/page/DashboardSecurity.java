package dev.rouse.dashboard.page;

import dev.rouse.access.AdminKey;
import dev.rouse.access.Credentials;
import dev.rouse.problem.Problem;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.boot.web.servlet.DelegatingFilterProxyRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.config.ObjectPostProcessor;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.session.NullAuthenticatedSessionStrategy;
import org.springframework.security.web.context.RequestAttributeSecurityContextRepository;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.security.web.header.HeaderWriterFilter;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter.ReferrerPolicy;

/** The login, and what browsers may do with a page. */
@Configuration(proxyBeanMethods = false)
class DashboardSecurity {

    private static final String CONTENT_POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; "
            + "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    private static final String UNDONE = "undone";

    private final AdminKey adminKey;
    private final Logins logins;
    private final ErrorPages errors;

    DashboardSecurity(AdminKey adminKey, Logins logins, ErrorPages errors) {
        this.adminKey = adminKey;
        this.logins = logins;
        this.errors = errors;
    }

    /** Logins and CSRF are for the pages alone. The API checks bearer keys, and skips these filters. */
    @Bean
    static DelegatingFilterProxyRegistrationBean pagesOnly() {
        var registration = new DelegatingFilterProxyRegistrationBean("springSecurityFilterChain");
        registration.addUrlPatterns("", "/login", "/logout", "/ui/*");
        return registration;
    }

    @Bean
    SecurityFilterChain pageRules(HttpSecurity http) {
        return http.authorizeHttpRequests(requests -> requests.requestMatchers("/login", Links.ASSETS + "*")
                        .permitAll()
                        .requestMatchers(this::readsWithAdminKey)
                        .permitAll()
                        .anyRequest()
                        .authenticated())
                .authenticationManager(this::authenticate)
                .securityContext(
                        context -> context.securityContextRepository(new RequestAttributeSecurityContextRepository()))
                .addFilterBefore(new LoginFilter(logins, errors), CsrfFilter.class)
                .formLogin(form -> form.loginPage("/login")
                        .passwordParameter("key")
                        .successHandler((request, response, admin) -> logIn(request, response))
                        .failureHandler((request, response, refusal) -> seeOther(
                                response,
                                Links.to(
                                        "/login",
                                        "refused",
                                        "true",
                                        UNDONE,
                                        request.getParameter(UNDONE),
                                        "next",
                                        next(request)))))
                .logout(logout -> logout.addLogoutHandler((request, response, admin) -> logins.end(request, response))
                        .logoutSuccessHandler((request, response, admin) -> seeOther(response, "/login")))
                .exceptionHandling(refusals -> refusals.authenticationEntryPoint(
                                (request, response, refusal) -> seeOther(response, loginFor(request)))
                        .accessDeniedHandler((request, response, refusal) -> refuseStaleForm(request, response)))
                .requestCache(AbstractHttpConfigurer::disable)
                // Neither check may fail in a tab that was opened before another one logged in. A forged login would
                // need the key.
                .csrf(csrf -> csrf.csrfTokenRepository(csrfCookie())
                        .ignoringRequestMatchers("/login")
                        .sessionAuthenticationStrategy(new NullAuthenticatedSessionStrategy()))
                .headers(headers -> headers.addObjectPostProcessor(new EagerHeaders()))
                .headers(headers -> headers.contentSecurityPolicy(policy -> policy.policyDirectives(CONTENT_POLICY))
                        .referrerPolicy(referrer -> referrer.policy(ReferrerPolicy.SAME_ORIGIN))
                        // HSTS would apply to the host's subdomains for a year, which is for the TLS proxy to decide.
                        .httpStrictTransportSecurity(hsts -> hsts.disable()))
                .build();
    }

    /** Jetty may commit a large page before its buffer is full, which is when Spring would add the headers. */
    private static final class EagerHeaders implements ObjectPostProcessor<HeaderWriterFilter> {
        @Override
        public <F extends HeaderWriterFilter> F postProcess(F filter) {
            filter.setShouldWriteHeadersEagerly(true);
            return filter;
        }
    }

    private Authentication authenticate(Authentication login) {
        return adminKey.identify(String.valueOf(login.getCredentials()).strip())
                .map(admin -> LoginFilter.admin())
                .orElseThrow(() -> new BadCredentialsException("Not the admin key"));
    }

    private void logIn(HttpServletRequest request, HttpServletResponse response) {
        logins.begin(request, response);
        if (request.getParameter(UNDONE) != null) {
            Banners.leave(Banner.refusal("Your login had ended, so nothing was done"), request, response);
        }
        seeOther(response, next(request));
    }

    private void refuseStaleForm(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (logins.isLoggedIn(request)) {
            errors.write(
                    Problem.forbidden(
                            "That form was out of date, so nothing was changed. Reload its page and try again"),
                    response);
        } else {
            seeOther(response, loginFor(request));
        }
    }

    private boolean readsWithAdminKey(HttpServletRequest request) {
        return reads(request)
                && Credentials.keyIn(request.getHeader(HttpHeaders.AUTHORIZATION))
                        .flatMap(adminKey::identify)
                        .isPresent();
    }

    // In a cookie, which every node can check.
    private static CookieCsrfTokenRepository csrfCookie() {
        var tokens = new CookieCsrfTokenRepository();
        tokens.setCookieName("rouse_csrf");
        tokens.setCookieCustomizer(cookie -> cookie.sameSite("Lax"));
        return tokens;
    }

    private static String loginFor(HttpServletRequest request) {
        String next = reads(request) ? Links.current(request) : next(request);
        boolean undone = !reads(request) && !request.getRequestURI().equals("/logout");
        return Links.to("/login", "next", next.equals("/") ? null : next, UNDONE, undone ? "true" : null);
    }

    private static boolean reads(HttpServletRequest request) {
        return request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
    }

    private static String next(HttpServletRequest request) {
        return Links.ownPage(request.getParameter("next"));
    }

    // A relative URL works behind any proxy.
    private static void seeOther(HttpServletResponse response, String path) {
        response.setStatus(HttpServletResponse.SC_SEE_OTHER);
        response.setHeader(HttpHeaders.LOCATION, path);
    }
}
