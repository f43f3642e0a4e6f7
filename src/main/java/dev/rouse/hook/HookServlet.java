package dev.rouse.hook;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.json.Json;
import dev.rouse.problem.Problem;
import dev.rouse.web.Problems;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.http.HttpFields;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

/** Serves {@code POST /hooks/NAME}. It is no controller: Spring MVC's search for a path with a variable is slow. */
@SuppressWarnings("serial") // It is never serialized.
final class HookServlet extends HttpServlet {

    static final String PATH = "/hooks/";

    private final Supplier<HookIntake> intake;

    HookServlet(Supplier<HookIntake> intake) {
        this.intake = intake;
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        CompletableFuture<ResponseEntity<?>> reply;
        try {
            if (!request.getMethod().equals("POST")) {
                response.setHeader("Allow", "POST");
                throw new Problem(HttpStatus.METHOD_NOT_ALLOWED, "method_not_allowed", "A hook takes only POST");
            }
            Hook hook = intake.get()
                    .find(requireNonNullElse(request.getPathInfo(), "/").replaceAll("^/|/$", ""));
            HttpFields headers =
                    ServletContextRequest.getServletContextRequest(request).getHeaders();
            int length = request.getContentLength();
            byte[] body = request.getInputStream().readNBytes(length < 0 ? Integer.MAX_VALUE : length);
            reply = intake.get().accept(hook, new HookRequest(headers, body));
        } catch (RuntimeException e) {
            Problems.write(Problems.of(e), response);
            return;
        }
        AsyncContext exchange = request.startAsync();
        // The commit has a timeout of its own.
        exchange.setTimeout(0);
        var unused = reply.whenComplete((entity, fault) -> {
            try {
                if (fault == null) {
                    write(entity, response);
                } else {
                    Problems.write(Problems.of(fault), response);
                }
            } catch (IOException clientHasGone) {
                // There is nobody to tell.
            } finally {
                exchange.complete();
            }
        });
    }

    /** It does not block: a reply this small stays in Jetty's buffer until the exchange is completed. */
    private static void write(ResponseEntity<?> entity, HttpServletResponse response) throws IOException {
        response.setStatus(entity.getStatusCode().value());
        if (entity.getBody() != null) {
            response.setContentType(MediaType.APPLICATION_JSON_VALUE);
            response.getOutputStream().write(Json.MAPPER.writeValueAsBytes(entity.getBody()));
        }
    }
}
