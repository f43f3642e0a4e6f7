package dev.rouse.bench;

import static java.util.stream.Collectors.joining;

import dev.rouse.bench.load.ObligingRecipient;
import dev.rouse.bench.load.Samples;
import dev.rouse.bench.load.Time;
import dev.rouse.bench.measure.Findings;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.measure.Table;
import dev.rouse.bench.rig.Database;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** How workflows grow: in width, with every instance failing and continued, and in length. */
record Workflows(Options options, Service service, Findings findings) {
    private static final String AGENT = "worker";
    private static final int CHAIN_RUNS = 9;

    private record Plan(String json, int deliveries, int continuedFailures) {}

    private record Cost(double seconds, double rowMegabytes, double walMegabytes) {}

    void forEach() throws IOException {
        int large = options.scaled(10_000);
        int small = Math.max(1, large / 10);
        try (var recipient = new ObligingRecipient()) {
            warmUp(recipient, failingForEach(small));
            Cost base = cost(recipient, failingForEach(small));
            report(small, base, base);
            report(large, cost(recipient, failingForEach(large)), base);
        }
    }

    void chain() throws IOException {
        try (var recipient = new ObligingRecipient()) {
            warmUp(recipient, chainOf(100));
            for (int tasks : List.of(10, 100)) {
                var runs = new Samples();
                IntStream.range(0, CHAIN_RUNS).forEach(i -> run(recipient, chainOf(tasks), runs));
                findings.add("chain of " + tasks + " tasks", runs.millis(50) / tasks, "ms a hop");
            }
        }
    }

    private static Plan failingForEach(int instances) {
        String items = IntStream.range(0, instances).mapToObj(Integer::toString).collect(joining(","));
        String json = """
                {"input": {"items": [%s]}, "tasks": [{"id": "each", "agent": "%s", "for_each": "${input.items}",
                 "content": "Item ${item}", "payload": %s, "execution": {"continue_on_error": true}}]}
                """.formatted(items, AGENT, ObligingRecipient.payloadFor(400));
        return new Plan(json, instances, instances);
    }

    private static Plan chainOf(int tasks) {
        return new Plan(chainJson(tasks, AGENT), tasks, 0);
    }

    static String chainJson(int tasks, String agent) {
        return IntStream.range(0, tasks)
                .mapToObj(i -> "{\"id\":\"t%d\",\"agent\":\"%s\",\"payload\":%s,\"depends_on\":[%s]}"
                        .formatted(i, agent, ObligingRecipient.payloadFor(200), i == 0 ? "" : "\"t" + (i - 1) + "\""))
                .collect(joining(",", "{\"tasks\":[", "]}"));
    }

    /** Deliveries are warm already, so a quarter of the warm-up does for the rest. */
    private void warmUp(ObligingRecipient recipient, Plan plan) {
        recipient.serve(service.admin(), AGENT);
        long end = Time.now() + options.warmup().dividedBy(4).toNanos();
        while (Time.now() < end) {
            run(recipient, plan, new Samples());
        }
    }

    private Cost cost(ObligingRecipient recipient, Plan plan) {
        Database database = service.database();
        long rowsBefore = database.rowBytes();
        service.settle();
        long walBefore = database.walBytes();
        var time = new Samples();
        run(recipient, plan, time);
        long wal = database.walBytes() - walBefore;
        return new Cost(time.millis(50) / 1e3, Table.megabytes(database.rowBytes() - rowsBefore), Table.megabytes(wal));
    }

    private void report(int instances, Cost cost, Cost base) {
        String name = "for_each of %,d".formatted(instances);
        String small = "the small size";
        findings.add(name, cost.seconds(), "s", cost.seconds() / base.seconds(), small);
        findings.add(name, cost.rowMegabytes(), "MB of rows", cost.rowMegabytes() / base.rowMegabytes(), small);
        findings.add(name, cost.walMegabytes(), "MB of WAL", cost.walMegabytes() / base.walMegabytes(), small);
    }

    private void run(ObligingRecipient recipient, Plan plan, Samples times) {
        int attemptsBefore = recipient.attempts();
        long start = Time.now();
        String path = "/workflows/"
                + service.sender()
                        .post("/workflows", plan.json())
                        .required("id")
                        .asString();
        long deadline = start + Duration.ofMinutes(5).toNanos();
        JsonNode workflow;
        do {
            workflow = service.sender().get(path + "?wait=60s");
        } while (state(workflow).equals("running") && Time.now() < deadline);
        times.addSince(start);
        int attempts = recipient.attempts() - attemptsBefore;
        int continued = workflow.required("continued_failures").asInt();
        if (!state(workflow).equals("completed")
                || attempts != plan.deliveries()
                || continued != plan.continuedFailures()) {
            throw new IllegalStateException(
                    "A workflow of %,d deliveries is %s after %,d attempts, %,d of them continued"
                            .formatted(plan.deliveries(), state(workflow), attempts, continued));
        }
    }

    private static String state(JsonNode workflow) {
        return workflow.required("state").asString();
    }
}
