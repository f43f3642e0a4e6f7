package dev.rouse.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Calls the REST API. It uses HttpURLConnection, which loads in a fraction of the time of the newer client. */
public final class RouseClient {

    private static final int CONNECT_MILLIS = 10_000;
    private static final int ANSWER_MILLIS = 30_000;
    private static final int LONG_POLL_MILLIS = 45_000;

    private final Supplier<Endpoint> endpoint;

    private RouseClient(Supplier<Endpoint> endpoint) {
        this.endpoint = endpoint;
    }

    /** It looks for a local Rouse at each call, since that may have stopped or moved to another port. */
    public static RouseClient of(Map<String, String> environment) {
        // HttpURLConnection would otherwise send a POST a second time by itself, after a lost reply.
        System.setProperty("sun.net.http.retryPost", "false");
        return new RouseClient(() -> Endpoint.find(environment));
    }

    public RouseClient withKey(String key) {
        return new RouseClient(() -> new Endpoint(endpoint().url(), key));
    }

    public Endpoint endpoint() {
        return endpoint.get();
    }

    public JsonNode get(Query query) {
        return parse(call("GET", query, null));
    }

    public JsonNode post(Query query, @Nullable JsonNode body) {
        return parse(postText(query, body == null ? "" : ClientJson.write(body)));
    }

    /** JSON as it was sent, digit for digit. A reply without a body is empty. */
    public String postText(Query query, String body) {
        return call("POST", query, body);
    }

    private static JsonNode parse(String reply) {
        return ClientJson.parse("Rouse's reply", reply);
    }

    private String call(String method, Query query, @Nullable String body) {
        Endpoint to = endpoint();
        boolean sent = false;
        try {
            var connection = (HttpURLConnection)
                    URI.create(to.url() + "/api/v1" + query.text()).toURL().openConnection();
            connection.setRequestMethod(method);
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(CONNECT_MILLIS);
            connection.setReadTimeout(query.waits() ? LONG_POLL_MILLIS : ANSWER_MILLIS);
            connection.setRequestProperty("Authorization", "Bearer " + to.key());
            connection.setRequestProperty("Accept", "application/json");
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setDoOutput(body != null);
            connection.connect();
            sent = true;
            if (body != null) {
                try (OutputStream out = connection.getOutputStream()) {
                    out.write(body.getBytes(UTF_8));
                }
            }
            return read(connection, to);
        } catch (IOException | IllegalArgumentException e) {
            throw new ClientFailure.Unavailable(
                    (sent ? "Rouse at %s did not answer (%s)" : "Rouse at %s cannot be reached (%s)")
                            .formatted(to.url(), e.getClass().getSimpleName() + ": " + e.getMessage()),
                    sent);
        }
    }

    private static String read(HttpURLConnection connection, Endpoint from) throws IOException {
        int status = connection.getResponseCode();
        byte[] bytes;
        try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            bytes = in == null ? new byte[0] : in.readAllBytes();
        }
        if (status < 0 || bytes.length < connection.getContentLengthLong()) {
            throw new IOException("the reply was cut short");
        }
        boolean json =
                bytes.length > 0 && String.valueOf(connection.getContentType()).contains("json");
        String text = new String(bytes, UTF_8);
        if (status == HttpURLConnection.HTTP_NO_CONTENT || (status < 300 && json)) {
            return text;
        }
        JsonNode body = json ? parse(text) : ClientJson.object();
        String message = body.has("detail")
                ? "%s (%s)".formatted(ClientJson.text(body, "/detail"), ClientJson.text(body, "/code"))
                : "%s answered HTTP %d, and not as Rouse does. Check ROUSE_URL".formatted(from.url(), status);
        throw status > HttpURLConnection.HTTP_NOT_IMPLEMENTED
                ? new ClientFailure.Unavailable(message, true, ClientJson.text(body, "/code"))
                : new ClientFailure.Refused(status, ClientJson.text(body, "/code"), message);
    }
}
