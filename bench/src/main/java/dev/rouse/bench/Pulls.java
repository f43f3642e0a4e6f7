package dev.rouse.bench;

import dev.rouse.bench.load.Time;
import dev.rouse.bench.rig.Service;
import dev.rouse.bench.wire.Connection;
import dev.rouse.bench.wire.EventLoop;
import dev.rouse.bench.wire.HttpMessage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;

/** A pull agent whose workers complete what they claim at once. One thread plays them all. */
final class Pulls extends Backlog {

    private static final String AGENT = "puller";
    private static final String AGENT_PATH = "POST /api/v1/agents/" + AGENT;

    private final int workers;
    private final int batch;
    private final List<String> completed = new ArrayList<>();
    private String key = "";

    /** @param batch 1 for the single claim and the single report */
    Pulls(int workers, int batch) {
        this.workers = workers;
        this.batch = batch;
    }

    @Override
    synchronized String prepare(Service service) {
        completed.clear();
        service.admin().putAgent(AGENT, "{\"transport\":{\"type\":\"pull\"},\"concurrency\":" + workers * batch + "}");
        key = service.admin().newKey(AGENT);
        return AGENT;
    }

    @Override
    void handle(Service service, int count) {
        var working = new CountDownLatch(workers);
        try (var loop = new EventLoop()) {
            for (int i = 0; i < workers; i++) {
                var worker = new Worker(working);
                worker.claim(loop.connect(service.admin().port(), worker));
            }
            loop.start(() -> EventLoop.NO_HURRY);
            Time.await(count + " claims", Duration.ofMinutes(5), () -> {
                loop.check();
                return working.getCount() == 0;
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    synchronized List<String> handled() {
        return List.copyOf(completed);
    }

    private synchronized void add(List<String> ids) {
        completed.addAll(ids);
    }

    /** The value of each text field of this name: far cheaper than parsing the JSON around them. */
    private static List<String> values(HttpMessage answer, String field) {
        String label = "\"" + field + "\":\"";
        String text = answer.text();
        List<String> values = new ArrayList<>();
        for (int at = text.indexOf(label); at >= 0; at = text.indexOf(label, at)) {
            int start = at + label.length();
            at = text.indexOf('"', start);
            values.add(text.substring(start, at));
        }
        return values;
    }

    /** Claims and reports by turns, until a claim finds nothing. Each has room within the agent's concurrency. */
    private final class Worker implements Connection.Listener {

        private final CountDownLatch working;
        private List<String> claimed = List.of();

        Worker(CountDownLatch working) {
            this.working = working;
        }

        void claim(Connection connection) {
            claimed = List.of();
            connection.send(
                    HttpMessage.request(AGENT_PATH + (batch == 1 ? "/claim" : "/claim/batch?limit=" + batch), key, ""));
        }

        @Override
        public void received(Connection connection, HttpMessage answer) {
            boolean wasReport = !claimed.isEmpty();
            if (answer.status() >= 300
                    || (wasReport
                            && values(answer, "state").stream()
                                            .filter("delivered"::equals)
                                            .count()
                                    != claimed.size())) {
                throw new IllegalStateException("A worker was answered:\n" + answer.text());
            }
            if (wasReport) {
                add(claimed);
                claim(connection);
                return;
            }
            claimed = values(answer, "delivery_id");
            if (claimed.isEmpty()) {
                working.countDown();
            } else {
                connection.send(report(values(answer, "attempt_token")));
            }
        }

        @Override
        public void lost(Connection connection) {
            throw new IllegalStateException("A worker lost its connection");
        }

        private String report(List<String> tokens) {
            if (batch == 1) {
                return HttpMessage.request(
                        "POST /api/v1/deliveries/" + claimed.get(0) + "/complete", tokens.get(0), "{}");
            }
            String reports = tokens.stream()
                    .map(token -> "{\"type\":\"complete\",\"attempt_token\":\"" + token + "\"}")
                    .collect(Collectors.joining(",", "{\"reports\":[", "]}"));
            return HttpMessage.request(AGENT_PATH + "/report/batch", key, reports);
        }
    }
}
