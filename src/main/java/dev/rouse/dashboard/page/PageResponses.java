package dev.rouse.dashboard.page;

import static java.util.Objects.requireNonNull;

import dev.rouse.access.AdminKey;
import dev.rouse.database.DatabaseClock;
import dev.rouse.problem.Problem;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.servlet.view.RedirectView;

/** Gives every page its {@link PageContext}, and redirects after a form's action. */
@ControllerAdvice("dev.rouse.dashboard")
public class PageResponses {

    private final Banners banners;
    private final DatabaseClock clock;
    private final @Nullable String keyFile;

    PageResponses(Banners banners, DatabaseClock clock, AdminKey adminKey) {
        this.banners = banners;
        this.clock = clock;
        this.keyFile =
                adminKey.file().map(file -> file.toAbsolutePath().toString()).orElse(null);
    }

    @ModelAttribute("context")
    PageContext context(HttpServletRequest request, HttpServletResponse response, CsrfToken csrf) {
        boolean showsBanner =
                request.getMethod().equals("GET") && !request.getRequestURI().equals("/login");
        return new PageContext(
                Links.current(request),
                clock.instant(),
                csrf.getToken(),
                showsBanner ? banners.take(request, response) : null,
                keyFile);
    }

    /** Runs an action that says what it did, and returns to the page that the form names. */
    public static RedirectView act(Supplier<Banner> action) {
        var current = (ServletRequestAttributes) RequestContextHolder.currentRequestAttributes();
        Banner banner;
        try {
            banner = action.get();
        } catch (Problem refusal) {
            // After a failure of Rouse or its database, some of it may have been done.
            banner = Banner.refusal(
                    (refusal.status().is4xxClientError() ? "Nothing was done. " : "") + refusal.detail());
        }
        Banners.leave(banner, current.getRequest(), requireNonNull(current.getResponse()));
        return goTo(Links.ownPage(current.getRequest().getParameter("next")));
    }

    public static RedirectView goTo(String path) {
        var redirect = new RedirectView(path);
        redirect.setHttp10Compatible(false);
        redirect.setExposeModelAttributes(false);
        return redirect;
    }
}
