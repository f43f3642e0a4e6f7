import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.Set;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * An HTTP agent that takes only calls that Rouse signed, and handles each delivery once.
 *
 * <pre>WEBHOOK_SECRET=whsec_... java WebhookReceiver.java PORT</pre>
 */
public final class WebhookReceiver {

    private static final String SECRET_PREFIX = "whsec_";
    private static final long TOLERANCE_SECONDS = 300;
    private static final int MAX_BODY_BYTES = 16 << 20;

    private final SecretKeySpec key;
    // A real agent stores these together with the effects of its work.
    private final Set<String> handled = new HashSet<>();

    private WebhookReceiver(String secret) {
        key = new SecretKeySpec(Base64.getDecoder().decode(secret.substring(SECRET_PREFIX.length())), "HmacSHA256");
    }

    public static void main(String[] arguments) throws IOException {
        String secret = System.getenv().getOrDefault("WEBHOOK_SECRET", "").strip();
        if (arguments.length != 1 || !arguments[0].matches("\\d{1,5}") || !secret.startsWith(SECRET_PREFIX)) {
            System.err.println("Usage: WEBHOOK_SECRET=whsec_... java WebhookReceiver.java PORT");
            System.exit(2);
        }
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0]));
        HttpServer server = HttpServer.create(address, 0);
        server.createContext("/", new WebhookReceiver(secret)::receive);
        server.start();
        System.out.println(
                "Listening on http://127.0.0.1:" + server.getAddress().getPort());
    }

    private void receive(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES);
        if (!isGenuine(exchange.getRequestHeaders(), body)) {
            answer(exchange, 401, "The signature is wrong or too old");
            return;
        }
        // Every attempt of a delivery carries the same id.
        String id = exchange.getRequestHeaders().getFirst("webhook-id");
        if (!handled.contains(id)) {
            work(new String(body, UTF_8));
            handled.add(id);
        }
        answer(exchange, 200, "Received");
    }

    private void work(String call) {
        System.out.println(call);
    }

    /** The check of the Standard Webhooks spec. The body must be the very bytes that arrived. */
    private boolean isGenuine(Headers headers, byte[] body) {
        String id = headers.getFirst("webhook-id");
        String timestamp = headers.getFirst("webhook-timestamp");
        String signatures = headers.getFirst("webhook-signature");
        if (id == null || timestamp == null || signatures == null || !isRecent(timestamp)) {
            return false;
        }
        byte[] expected = sign(id + "." + timestamp + ".", body).getBytes(UTF_8);
        // For a day after a rotation there are two, and either will do.
        return Arrays.stream(signatures.split(" "))
                .anyMatch(signature -> MessageDigest.isEqual(expected, signature.getBytes(UTF_8)));
    }

    private static boolean isRecent(String timestamp) {
        return timestamp.matches("\\d{1,12}")
                && Math.abs(Instant.now().getEpochSecond() - Long.parseLong(timestamp)) <= TOLERANCE_SECONDS;
    }

    private String sign(String head, byte[] body) {
        try {
            Mac mac = Mac.getInstance(key.getAlgorithm());
            mac.init(key);
            mac.update(head.getBytes(UTF_8));
            return "v1," + Base64.getEncoder().encodeToString(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void answer(HttpExchange exchange, int status, String text) throws IOException {
        try (exchange) {
            byte[] bytes = text.getBytes(UTF_8);
            exchange.sendResponseHeaders(status, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }
}
