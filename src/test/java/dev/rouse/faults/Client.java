package dev.rouse.faults;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Calls a fleet as the manual asks: it repeats a request, on the next node, until one answers it. */
final class Client {

    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Duration BEFORE_REPEATING = Duration.ofMillis(50);
    private static final int REQUESTS_PER_NODE = 50;
    // Without hand-offs between threads, since the load shares its cores with the nodes.
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .executor(Runnable::run)
            .build();

    @FunctionalInterface
    interface Calls {
        void make() throws InterruptedException;
    }

    private final List<Member> members;
    private final Duration patience;
    private final Queue<String> oddAnswers;
    private volatile int node;

    /** @param wait how long its requests ask the node to wait */
    Client(Fleet fleet, Duration wait, Queue<String> oddAnswers) {
        this.members = fleet.members;
        this.patience = PATIENCE.plus(wait);
        this.oddAnswers = oddAnswers;
        this.node = ThreadLocalRandom.current().nextInt(members.size());
    }

    /** An interrupt is how the end of a run stops its callers. */
    static void untilInterrupted(Calls calls) {
        try {
            calls.make();
        } catch (InterruptedException over) {
            Thread.currentThread().interrupt();
        }
    }

    /** Stays with a node that answers, apart from a change now and then. */
    HttpResponse<String> post(String key, String path, String body, int... expected) throws InterruptedException {
        for (int turn = node + (ThreadLocalRandom.current().nextInt(REQUESTS_PER_NODE) == 0 ? 1 : 0); ; turn++) {
            node = turn % members.size();
            var request = HttpRequest.newBuilder(
                            URI.create(members.get(turn % members.size()).api().url()
                                    + (path.startsWith("/") ? "" : "/api/v1/")
                                    + path))
                    .headers("Authorization", "Bearer " + key, "Content-Type", "application/json")
                    .timeout(patience)
                    .POST(HttpRequest.BodyPublishers.ofString(body));
            try {
                HttpResponse<String> reply = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
                if (IntStream.of(expected).anyMatch(status -> status == reply.statusCode())) {
                    return reply;
                }
                if (reply.statusCode() != 503
                        || reply.headers().firstValue("Retry-After").isEmpty()) {
                    oddAnswers.add(path + ": " + reply.statusCode() + " " + reply.body());
                }
            } catch (IOException noReply) {
                // The node is down, frozen or slow.
            }
            Thread.sleep(BEFORE_REPEATING.toMillis());
        }
    }
}
