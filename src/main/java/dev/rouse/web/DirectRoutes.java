package dev.rouse.web;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Component;

/**
 * Shortcuts to the busiest controllers. They are served on the thread that read the request, which saves the servlet's
 * work and two changes of thread. A request that would have to wait is served again on a request thread, and an
 * unusual one goes to the servlet.
 */
@Component
public class DirectRoutes {
    @FunctionalInterface
    public interface Route {
        /** Runs first under {@link WithoutBlocking#attempt}, and checks the caller's key itself. */
        CompletableFuture<? extends ResponseEntity<?>> serve(ReadRequest request);
    }

    private final Map<String, Route> posts = new ConcurrentHashMap<>();

    public void post(String path, Route route) {
        posts.put(path, route);
    }

    @Nullable
    Route find(ReadRequest request, String path) {
        boolean isUsual = request.getMethod().equals("POST")
                && request.getHttpURI().getQuery() == null
                && request.size() <= Upload.SMALL
                && RequestBodyReader.isJson(request.getHeaders().get(HttpHeader.CONTENT_TYPE));
        return isUsual ? posts.get(path) : null;
    }
}
