package dev.rouse.web;

import dev.rouse.concurrent.MemoryBudget;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * Reads each request's body, without holding a thread, before the servlet sees the request. Closing a connection on
 * unread bytes resets it, so a client that writes its whole body before it reads would otherwise miss a refusal.
 */
final class RequestBodies extends Handler.Wrapper {

    private final MemoryBudget budget;
    private final RequestRouter router;
    private final Set<Upload> unfinished = ConcurrentHashMap.newKeySet();

    RequestBodies(MemoryBudget budget, RequestRouter router) {
        super(router);
        this.router = router;
        this.budget = budget;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        if (request.getLength() <= 0 && !request.getHeaders().contains(HttpHeader.TRANSFER_ENCODING)) {
            return super.handle(request, response, callback);
        }
        new Upload(request, response, callback, budget, unfinished, router).start();
        return true;
    }
}
