package dev.rouse.web;

import static java.util.Objects.requireNonNull;

import dev.rouse.problem.Problem;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.ee11.servlet.HttpOutput;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodReturnValueHandler;
import org.springframework.web.method.support.ModelAndViewContainer;

/** Writes what REST controllers return. Neither an unfinished future nor a client that is slow to read holds a thread. */
final class ResponseWriter implements HandlerMethodReturnValueHandler {

    private final ReplyMemory memory;

    ResponseWriter(ReplyMemory memory) {
        this.memory = memory;
    }

    @Override
    public boolean supportsReturnType(MethodParameter returnType) {
        return returnType.getContainingClass().isAnnotationPresent(RestController.class);
    }

    @Override
    public void handleReturnValue(
            @Nullable Object value,
            MethodParameter returnType,
            ModelAndViewContainer container,
            NativeWebRequest webRequest)
            throws IOException {
        HttpServletRequest request = requireNonNull(webRequest.getNativeRequest(HttpServletRequest.class));
        HttpServletResponse response = requireNonNull(webRequest.getNativeResponse(HttpServletResponse.class));
        container.setRequestHandled(true);
        if (value instanceof CompletableFuture<?> future && !future.isDone()) {
            AsyncContext exchange = startAsync(request);
            var unused = future.whenComplete((result, fault) -> send(serialize(future, request, response), exchange));
            return;
        }
        SerializedBody body = serialize(value, request, response);
        if (body.size() > ReplyMemory.SMALL) {
            send(body, startAsync(request));
        } else {
            response.getOutputStream().write(body.joined());
        }
    }

    private static AsyncContext startAsync(HttpServletRequest request) {
        AsyncContext exchange = request.startAsync();
        // Each future has a timeout of its own, and so has the connection.
        exchange.setTimeout(0);
        return exchange;
    }

    private SerializedBody serialize(@Nullable Object value, HttpServletRequest request, HttpServletResponse response) {
        try {
            SerializedBody body = SerializedBody.of(writeHead(value, response));
            // Other replies, such as a claim's, may be the only word of what the request did.
            boolean mayBeRefused = request.getMethod().equals("GET")
                    || request.getServletPath().equals("/mcp");
            if (body.size() > ReplyMemory.SMALL && mayBeRefused && memory.isFull()) {
                throw Problem.saturated();
            }
            return body;
        } catch (RuntimeException | Error e) {
            return SerializedBody.of(Problems.writeHead(Problems.of(e), response));
        }
    }

    /** Never blocks: this thread may complete other requests too. */
    private void send(SerializedBody body, AsyncContext exchange) {
        try {
            var output = (HttpOutput) exchange.getResponse().getOutputStream();
            if (body.size() <= ReplyMemory.SMALL) {
                output.sendContent(
                        ByteBuffer.wrap(body.joined()), Callback.from(InvocationType.NON_BLOCKING, exchange::complete));
                return;
            }
            Runnable release =
                    memory.holdWhileSent(body, ServletContextRequest.getServletContextRequest(exchange.getRequest()));
            exchange.getResponse().setContentLength(body.size());
            // In pieces, or the JDK would keep a native buffer of this size for each thread.
            output.sendContent(body.stream(), Callback.from(() -> {
                release.run();

                exchange.complete();
            }));
        } catch (IOException clientHasGone) {
            exchange.complete();
        }
    }

    /** Sets the status and headers, and returns the body to write. */
    private static @Nullable Object writeHead(@Nullable Object value, HttpServletResponse response) {
        if (value instanceof CompletableFuture<?> done) {
            return writeHead(done.join(), response);
        }
        if (value instanceof ResponseEntity<?> entity) {
            response.setStatus(entity.getStatusCode().value());
            entity.getHeaders().forEach((name, values) -> values.forEach(each -> response.addHeader(name, each)));
            return writeHead(entity.getBody(), response);
        }
        if (value != null) {
            response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        }
        return value;
    }
}
