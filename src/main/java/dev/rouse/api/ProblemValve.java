package dev.rouse.api;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.Writer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/** Answers with a problem, where Tomcat would send an HTML page, when a request is refused before it reaches Rouse. */
final class ProblemValve extends ErrorReportValve {

    @Override
    protected void report(Request request, Response response, @Nullable Throwable thrown) {
        HttpStatus status = HttpStatus.resolve(response.getStatus());
        if (status == null || !status.isError() || response.getContentWritten() > 0 || !response.setErrorReported()) {
            return;
        }
        try {
            Writer body = response.getReporter();
            if (body != null) {
                response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
                body.write(Problems.json(Problems.ofStatus(status, detail(status, thrown))));
                response.finishResponse();
            }
        } catch (IOException clientHasGone) {
            container.getLogger().debug("A problem could not be sent", clientHasGone);
        }
    }

    // Tomcat's own message quotes the request, which may hold a key.
    private static String detail(HttpStatus status, @Nullable Throwable thrown) {
        if (thrown != null && requireNonNullElse(thrown.getMessage(), "").contains("header is too large")) {
            return "The URL and headers together are over the server's limit, by default 8 KiB";
        }
        return switch (status) {
            case BAD_REQUEST ->
                "The request is not valid HTTP. Check its headers, and that the URL is percent-encoded UTF-8 with no %2F or %00 in its path";
            case NOT_IMPLEMENTED -> "The method or the Transfer-Encoding is not supported";
            default -> status.getReasonPhrase();
        };
    }
}
