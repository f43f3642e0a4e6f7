package dev.rouse.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands before a Rouse, and lets no large request through whole. */
final class SizeLimitingProxy implements AutoCloseable {

    enum Manner {
        ANSWERS_413,
        ANSWERS_502,
        HANGS_UP,
        FORWARDS_A_PART
    }

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    SizeLimitingProxy(String rouseUrl, int mostBytes, Manner manner) throws IOException {
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            byte[] body = exchange.getRequestBody().readAllBytes();
            if (body.length <= mostBytes || manner == Manner.FORWARDS_A_PART) {
                byte[] part = Arrays.copyOf(body, Math.min(body.length, mostBytes));
                forward(exchange, URI.create(rouseUrl + exchange.getRequestURI()), part);
            } else if (manner == Manner.HANGS_UP) {
                exchange.close();
            } else {
                answer(exchange, manner == Manner.ANSWERS_413 ? 413 : 502, "text/html", "<h1>No</h1>".getBytes(UTF_8));
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void forward(HttpExchange exchange, URI target, byte[] body) throws IOException {
        HttpRequest request = HttpRequest.newBuilder(target)
                .header("Authorization", exchange.getRequestHeaders().getFirst("Authorization"))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        try {
            HttpResponse<byte[]> reply = client.send(request, HttpResponse.BodyHandlers.ofByteArray());
            answer(exchange, reply.statusCode(), "application/json", reply.body());
        } catch (InterruptedException closed) {
            exchange.close();
        }
    }

    private static void answer(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
