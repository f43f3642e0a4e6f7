package dev.rouse.api;

import static java.util.Objects.requireNonNullElse;

import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/** Answers with a problem, where Jetty would send an HTML page, when a request is refused before it reaches Rouse. */
final class ServerErrors implements Request.Handler {

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        HttpStatus status = requireNonNullElse(HttpStatus.resolve(response.getStatus()), HttpStatus.BAD_REQUEST);
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        Content.Sink.write(response, true, Problems.json(Problems.ofStatus(status, detail(status))), callback);
        return true;
    }

    // Jetty's own message may quote the request, which may hold a key.
    private static String detail(HttpStatus status) {
        return switch (status) {
            case BAD_REQUEST ->
                "The request is not valid HTTP. Check its headers, and that the URL is percent-encoded UTF-8 with no %2F or %00 in its path";
            case URI_TOO_LONG, REQUEST_HEADER_FIELDS_TOO_LARGE ->
                "The URL and headers together are over the server's limit, by default 8 KiB";
            default -> status.getReasonPhrase();
        };
    }
}
