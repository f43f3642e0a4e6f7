package dev.rouse.realclis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.rouse.codingcli.Cli;
import dev.rouse.json.Json;
import dev.rouse.testing.Api;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A model on loopback, under a path for each CLI. It takes the steps that it is given, and then says "Done". */
final class ModelServer implements AutoCloseable {

    /** It is also a valid answer to the question with which Gemini CLI chooses a model. */
    private static final Step ASIDE = new Step.Say("{\"complexity_reasoning\": \"none\", \"complexity_score\": 10}");

    /** The CLIs that have connected to the MCP server at {@code /mcp} under their path. */
    final Set<Cli> listedOwnTools = ConcurrentHashMap.newKeySet();

    private final HttpServer server;
    private final Map<Cli, Deque<Step>> steps = new ConcurrentHashMap<>();
    private final Map<Cli, String> lastRequests = new ConcurrentHashMap<>();
    private final Map<Cli, Integer> answers = new ConcurrentHashMap<>();

    ModelServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        for (Cli cli : Cli.values()) {
            steps.put(cli, new ConcurrentLinkedDeque<>());
            server.createContext("/" + cli, exchange -> serve(cli, exchange));
        }
        server.start();
    }

    String url(Cli cli) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + cli;
    }

    /** Replaces the steps that are left. */
    void will(Cli cli, Step... next) {
        steps.put(cli, new ConcurrentLinkedDeque<>(List.of(next)));
    }

    void awaitLastStep(Cli cli) {
        Workstation.await().until(() -> steps.get(cli).isEmpty());
    }

    /** The body of the last request that had the conversation in it. */
    String lastRequest(Cli cli) {
        return lastRequests.get(cli);
    }

    /** How many whole answers it has given. */
    int answers(Cli cli) {
        return answers.getOrDefault(cli, 0);
    }

    private void serve(Cli cli, HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        if (path.endsWith("/mcp") && !body.isEmpty()) {
            serveOwnTools(cli, Json.MAPPER.readTree(body), exchange);
            return;
        }
        if (!path.matches(".*(/messages|/responses|enerateContent)")) {
            exchange.sendResponseHeaders(404, -1);
            return;
        }
        boolean inConversation = body.contains("\"tools\":[{") || steps.get(cli).peek() instanceof Step.Until;
        Step step = inConversation && !path.endsWith(":generateContent") ? next(cli, body) : ASIDE;
        if (step instanceof Step.Refuse refusal) {
            refusal.headers().forEach(exchange.getResponseHeaders()::add);
            send(exchange, refusal.status(), "application/json", refusal.body());
        } else if (step instanceof Step.Cut) {
            exchange.sendResponseHeaders(200, 10_000);
            // It states no tokens, as the CLI may or may not read it before the connection is gone.
            String start = ModelApis.events(cli, ASIDE, "cut").get(0).replaceAll("tokens\": \\d+", "tokens\": 0");
            exchange.getResponseBody().write(stream(List.of(start)).getBytes(UTF_8));
            exchange.getResponseBody().flush();
            throw new IOException("The server closes the connection of a handler that throws");
        } else if (!(step instanceof Step.Hang)) {
            List<String> events = ModelApis.events(cli, step, String.valueOf(answers.merge(cli, 1, Integer::sum)));
            if (path.endsWith(":generateContent")) {
                send(exchange, 200, "application/json", events.get(0));
            } else {
                send(exchange, 200, "text/event-stream", stream(events));
            }
        }
    }

    /** Stands for an MCP server of the user's own. */
    private void serveOwnTools(Cli cli, JsonNode request, HttpExchange exchange) throws IOException {
        if (request.path("method").asString().equals("tools/list")) {
            listedOwnTools.add(cli);
        }
        String result = request.path("method").asString().equals("initialize")
                ? "{'protocolVersion': '2025-06-18', 'capabilities': {'tools': {}}, 'serverInfo': {'name': 'own', 'version': '1'}}"
                : "{'tools': [{'name': 'mine', 'inputSchema': {'type': 'object'}}]}";
        String reply = Api.json("{'jsonrpc': '2.0', 'id': %s, 'result': " + result + "}", request.path("id"));
        send(exchange, request.has("id") ? 200 : 202, "application/json", request.has("id") ? reply : "");
    }

    private Step next(Cli cli, String request) {
        lastRequests.put(cli, request);
        Deque<Step> left = steps.get(cli);
        if (left.peek() instanceof Step.Until until) {
            if (!request.contains(until.text())) {
                return until.step();
            }
            left.remove();
        }
        return requireNonNullElse(left.poll(), new Step.Say("Done"));
    }

    private static String stream(List<String> events) {
        return events.stream()
                .map(event -> {
                    String type = Json.MAPPER.readTree(event).path("type").asString("");
                    return (type.isEmpty() ? "" : "event: " + type + "\n") + "data: " + event + "\n\n";
                })
                .collect(Collectors.joining());
    }

    private static void send(HttpExchange exchange, int status, String type, String body) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().add("Content-Type", type);
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
