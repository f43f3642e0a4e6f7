package dev.rouse.dashboard.page;

import dev.rouse.problem.Problem;
import dev.rouse.web.Problems;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.resource.NoResourceFoundException;

/** Renders the errors of dashboard requests as HTML. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
class ErrorPages implements HandlerExceptionResolver {

    private static final Pattern PAGES = Pattern.compile("/(login|logout|ui|ui/.*)?");

    private final TemplateEngine templates;

    ErrorPages(TemplateEngine templates) {
        this.templates = templates;
    }

    @Override
    public @Nullable ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception thrown) {
        if (!PAGES.matcher(request.getRequestURI()).matches() || response.isCommitted()) {
            return null;
        }
        try {
            write(
                    thrown instanceof NoResourceFoundException
                            ? Problem.notFound("page", request.getRequestURI())
                            : Problems.of(thrown),
                    response);
            return new ModelAndView();
        } catch (IOException browserLeft) {
            return null;
        }
    }

    void write(Problem problem, HttpServletResponse response) throws IOException {
        var page = new StringOutput();
        templates.render("problem.jte", problem, page);
        response.resetBuffer();
        response.setStatus(problem.status().value());
        response.setContentType("text/html;charset=UTF-8");
        response.getWriter().write(page.toString());
    }
}
