import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** The demo's HTTP agents, each a small server on a loopback port of its own. */
final class Endpoints {

    private Endpoints() {}

    static void register(Client admin) throws IOException {
        Map<String, HttpHandler> agents = Map.of(
                "wren", answering(200, "Noted"),
                "lumen", answering(200, "Looks good"),
                "flaky", hangingUpTwice(answering(200, "Back again")),
                "broken", answering(503, "The model is overloaded"),
                "github", answering(200, "{\"open\": true, \"prs\": [{\"number\": 31}, {\"number\": 32}]}"));
        for (var agent : agents.entrySet()) {
            HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            server.createContext("/", agent.getValue());
            server.start();
            admin.put("agents/" + agent.getKey(), """
                    {"transport": {"type": "http", "url": "http://127.0.0.1:%d/wake"}}
                    """.formatted(
                            server.getAddress().getPort()));
        }
    }

    private static HttpHandler answering(int status, String text) {
        return exchange -> {
            try (HttpExchange call = exchange) {
                byte[] body = text.getBytes(UTF_8);
                call.sendResponseHeaders(status, body.length);
                call.getResponseBody().write(body);
            }
        };
    }

    private static HttpHandler hangingUpTwice(HttpHandler afterwards) {
        var calls = new AtomicInteger();
        return exchange -> {
            if (calls.incrementAndGet() > 2) {
                afterwards.handle(exchange);
            } else {
                exchange.getRequestBody().readAllBytes();
                exchange.close();
            }
        };
    }
}
