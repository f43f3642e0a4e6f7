package dev.rouse.web;

import dev.rouse.concurrent.WithoutBlocking;
import dev.rouse.problem.Problem;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.MimeTypes;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ContextHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.util.StringUtils;

/** Serves a request by its {@linkplain DirectRoutes direct route}, or hands it to a thread on which the servlet may block. */
final class RequestRouter extends Handler.Wrapper {
    private final DirectRoutes routes;
    private final LoadShedding shedding;
    private final ReplyMemory memory;
    private String contextPath = "";

    RequestRouter(DirectRoutes routes, LoadShedding shedding, ReplyMemory memory) {
        this.routes = routes;
        this.shedding = shedding;
        this.memory = memory;
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        contextPath = StringUtils.trimTrailingCharacter(
                getDescendant(ContextHandler.class).getContextPath(), '/');
    }

    /** So Jetty calls this on the thread that watches the sockets. */
    @Override
    public InvocationType getInvocationType() {
        return InvocationType.NON_BLOCKING;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        String path = request.getHttpURI().getPath();
        if (request instanceof ReadRequest read && path.startsWith(contextPath)) {
            String endpoint = path.substring(contextPath.length());
            if (shedding.refuses(request.getMethod(), endpoint)) {
                refuseAfterPause(read, response, callback);
                return true;
            }
            DirectRoutes.Route route = routes.find(read, endpoint);
            if (route != null) {
                serveDirectly(route, read, response, callback);
                return true;
            }
        }
        request.getComponents().getExecutor().execute(() -> serveByServlet(request, response, callback));
        return true;
    }

    private static void refuseAfterPause(ReadRequest request, Response response, Callback callback) {
        request.discardBody();
        request.getComponents()
                .getScheduler()
                .schedule(() -> ServerErrors.write(Problem.saturated(), response, callback), LoadShedding.PAUSE);
    }

    private void serveDirectly(DirectRoutes.Route route, ReadRequest request, Response response, Callback callback) {
        Executor threads = request.getComponents().getExecutor();
        Runnable serveWhereItMayWait = () -> {
            try {
                answerWhenDone(route.serve(request), request, response, callback);
            } catch (RuntimeException | Error e) {
                ServerErrors.write(Problems.of(e), response, callback);
            }
        };
        try {
            WithoutBlocking.attempt(() -> route.serve(request))
                    .ifPresentOrElse(
                            reply -> answerWhenDone(reply, request, response, callback),
                            () -> threads.execute(serveWhereItMayWait));
        } catch (RuntimeException e) {
            // Answered here, a client that pipelines refused requests would keep the selector to itself.
            threads.execute(() -> ServerErrors.write(Problems.of(e), response, callback));
        }
    }

    private void answerWhenDone(
            CompletableFuture<? extends ResponseEntity<?>> reply,
            Request request,
            Response response,
            Callback callback) {
        var unused = reply.thenAccept(entity -> answer(entity, request, response, callback))
                .exceptionally(fault -> {
                    ServerErrors.write(Problems.of(fault), response, callback);
                    return null;
                });
    }

    private void answer(ResponseEntity<?> entity, Request request, Response response, Callback callback) {
        SerializedBody body = SerializedBody.of(entity.getBody());
        response.setStatus(entity.getStatusCode().value());
        entity.getHeaders().forEach(response.getHeaders()::add);
        response.getHeaders().put(MimeTypes.Type.APPLICATION_JSON.getContentTypeField());
        if (body.size() <= ReplyMemory.SMALL) {
            response.write(true, ByteBuffer.wrap(body.joined()), callback);
        } else {
            response.getHeaders().put(HttpHeader.CONTENT_LENGTH, body.size());
            Content.copy(
                    Content.Source.from(body.stream()),
                    response,
                    Callback.from(memory.holdWhileSent(body, request), callback));
        }
    }

    private void serveByServlet(Request request, Response response, Callback callback) {
        try {
            if (!super.handle(request, response, callback)) {
                Response.writeError(request, response, callback, HttpStatus.NOT_FOUND.value());
            }
        } catch (Exception | Error e) {
            callback.failed(e);
        }
    }
}
