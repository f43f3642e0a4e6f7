import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A pull agent: claims one delivery at a time, runs a command with the call's JSON as its input, and reports back.
 *
 * <pre>ROUSE_URL=http://127.0.0.1:8080 ROUSE_KEY=... java PullWorker.java AGENT COMMAND [ARGUMENT...]</pre>
 */
public final class PullWorker {

    private static final int HEARTBEAT_SECONDS = 10;
    // Even with every character escaped, this much fits into a request.
    private static final int MAX_OUTPUT_CHARS = 150_000;
    private static final Pattern JSON_TOKEN = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"\\s*+:?|[{}]");

    private final HttpClient http = HttpClient.newHttpClient();
    private final String url;
    private final List<String> command;

    private PullWorker(String url, List<String> command) {
        this.url = url.replaceFirst("/*$", "/api/v1/");
        this.command = command;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        String key = System.getenv("ROUSE_KEY");
        if (arguments.length < 2 || key == null) {
            System.err.println("Usage: ROUSE_URL=... ROUSE_KEY=... java PullWorker.java AGENT COMMAND [ARGUMENT...]");
            System.exit(2);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(PullWorker::stopCommand));
        String url = System.getenv().getOrDefault("ROUSE_URL", "http://127.0.0.1:8080");
        new PullWorker(url, List.of(arguments).subList(1, arguments.length)).serve(arguments[0], key.strip());
    }

    private void serve(String agent, String key) throws IOException, InterruptedException {
        while (true) {
            HttpResponse<String> claim = post("agents/" + agent + "/claim?wait=30s", key, "");
            if (claim.statusCode() == 200) {
                work(claim.body());
            } else if (claim.statusCode() != 204) {
                System.err.println("Rouse refused the claim: " + claim.body());
                System.exit(1);
            }
        }
    }

    private void work(String call) throws IOException, InterruptedException {
        String delivery = "deliveries/" + field(call, "delivery_id");
        String token = field(call, "attempt_token");
        Path input = Files.writeString(Files.createTempFile("call", ".json"), call);
        Path output = Files.createTempFile("output", ".txt");
        try {
            Process process = new ProcessBuilder(command)
                    .redirectInput(input.toFile())
                    .redirectOutput(output.toFile())
                    .redirectErrorStream(true)
                    .start();
            while (!process.waitFor(HEARTBEAT_SECONDS, TimeUnit.SECONDS)) {
                if (post(delivery + "/heartbeat", token, "").statusCode() == 409) {
                    System.out.println(delivery + " was canceled or given up");
                    stopCommand();
                    return;
                }
            }
            String said = quote(endOf(output));
            // Rouse reads the error's text to decide on a retry.
            HttpResponse<String> reply = process.exitValue() == 0
                    ? post(delivery + "/complete", token, "{\"result\": " + said + "}")
                    : post(delivery + "/fail", token, "{\"error\": " + said + "}");
            System.out.println(reply.body());
        } finally {
            Files.delete(input);
            Files.delete(output);
        }
    }

    /** Keeps trying while Rouse is away, since an attempt outlasts its restart. */
    private HttpResponse<String> post(String path, String key, String json) throws InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + path))
                .header("Authorization", "Bearer " + key)
                .header("Content-Type", "application/json")
                .timeout(Duration.ofSeconds(45))
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build();
        while (true) {
            try {
                HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
                if (response.statusCode() < 500) {
                    return response;
                }
                System.err.println("Rouse answered " + response.statusCode() + "; trying again");
            } catch (IOException e) {
                System.err.println("Rouse is out of reach (" + e + "); trying again");
            }
            TimeUnit.SECONDS.sleep(2);
        }
    }

    private static void stopCommand() {
        ProcessHandle.current().descendants().toList().forEach(ProcessHandle::destroy);
    }

    private static String endOf(Path file) throws IOException {
        String text = new String(Files.readAllBytes(file), UTF_8);
        return text.substring(Math.max(0, text.length() - MAX_OUTPUT_CHARS));
    }

    // The JDK has no JSON library; with one, these two methods go.

    /** A plain string at the top level of an object. A payload may hold fields of the same name further down. */
    private static String field(String json, String name) {
        Matcher token = JSON_TOKEN.matcher(json);
        int depth = 0;
        while (token.find()) {
            depth += token.group().equals("{") ? 1 : token.group().equals("}") ? -1 : 0;
            if (depth == 1 && token.group().equals("\"" + name + "\":") && token.find()) {
                return token.group().replace("\"", "");
            }
        }
        throw new IllegalArgumentException("The call has no " + name);
    }

    private static String quote(String text) {
        return text.chars()
                .mapToObj(c ->
                        c < ' ' || c > '~' || c == '"' || c == '\\' ? "\\u%04x".formatted(c) : Character.toString(c))
                .collect(Collectors.joining("", "\"", "\""));
    }
}
