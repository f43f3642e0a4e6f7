package dev.rouse.bench;

import static java.util.stream.Collectors.joining;

import dev.rouse.bench.load.Api;
import dev.rouse.bench.load.Crowd;
import dev.rouse.bench.load.Dashboard;
import dev.rouse.bench.load.ObligingRecipient;
import dev.rouse.bench.load.Samples;
import dev.rouse.bench.load.Time;
import dev.rouse.bench.measure.Findings;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.rig.CommandLine;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The features through MCP, the dashboard and the command line. {@link Reads} has the reads of full tables. */
final class Interfaces {
    private static final int CALLERS = 16;
    private static final int FEWEST_CALLS = 3;
    private static final int[] TEXT_SIZES = {300, 65_536};
    private static final int[] COUNTS = {1, 500};

    private final Options options;
    private final Service service;
    private final Findings findings;
    private final CommandLine commandLine;
    private final Api api;

    Interfaces(Options options, Service service, Findings findings) {
        this.options = options;
        this.service = service;
        this.findings = findings;
        commandLine = new CommandLine(options.setup().jar(), service.node());
        api = service.admin();
    }

    void run() throws IOException {
        try (var recipient = new ObligingRecipient()) {
            recipient.serve(api, "quick");
            api.putAgent("desk", "{}");
            api.putAgent("person", "{\"transport\":{\"type\":\"manual\"}}");
            sends();
            sendAndWait();
            inbox();
            workflows();
            dashboard(Dashboard.logIn(api));
            subcommands();
        }
        service.settle();
    }

    private void sends() {
        for (int bytes : TEXT_SIZES) {
            String json = "{\"to\":[\"quick\"],\"content\":\"%s\",\"payload\":{\"bench_answer\":200}}"
                    .formatted("x".repeat(bytes));
            String name = "send_to_inbox of %,d bytes".formatted(bytes);
            double rest = rate(() -> service.sender().post("/triggers", json));
            double mcp = rate(() -> service.sender().callTool("send_to_inbox", json));
            findings.add("MCP " + name + ", 16 callers", mcp, "calls/s", mcp / rest, "REST");
            sendOnce(name, "send_to_inbox", () -> json);
        }
        sendOnce("trigger_agent", "trigger_agent", () -> "{\"to\":[\"desk\"]}");
    }

    private void sendAndWait() {
        String json = "{\"to\":[\"quick\"],\"payload\":" + ObligingRecipient.payloadFor(200) + "}";
        Api sender = service.sender();
        Runnable call = () -> sender.get(
                "/triggers/" + sender.post("/triggers", json).required("id").asString() + "?wait=10s");
        findings.add("a send and the wait for its end, 16 callers", rate(call), "calls/s");
        time("a send and the wait for its end", () -> "", none -> call.run());
    }

    private void inbox() {
        for (int count : COUNTS) {
            besideRest(
                    "mark_inbox_read of " + count,
                    () -> send("desk", count).stream().collect(joining("\",\"", "\"ids\":[\"", "\"]")),
                    ids -> api.post("/agents/desk/inbox/read", "{" + ids + "}"),
                    ids -> api.callTool("mark_inbox_read", "{\"name\":\"desk\"," + ids + "}"));
        }
        for (int count : COUNTS) {
            besideRest(
                    "get_inbox of " + count,
                    () -> "",
                    none -> api.get("/agents/desk/inbox?status=all&limit=" + count),
                    none -> api.callTool(
                            "get_inbox", "{\"name\":\"desk\",\"status\":\"all\",\"limit\":" + count + "}"));
        }
        for (String verb : List.of("complete", "fail")) {
            onId(verb + "_delivery", "", this::question, id -> api.post("/deliveries/" + id + "/" + verb, "{}"));
        }
    }

    private void workflows() {
        for (int tasks : new int[] {1, 100}) {
            String size = " (tasks: %d)".formatted(tasks);
            String chain = Workflows.chainJson(tasks, "quick");
            besideRest(
                    "start_workflow of a chain, to its end" + size,
                    () -> chain,
                    json -> api.get("/workflows/"
                            + api.post("/workflows", json).required("id").asString() + "?wait=60s"),
                    json -> api.callTool(
                            "get_workflow_status",
                            "{\"id\":%s,\"wait\":\"50s\"}"
                                    .formatted(
                                            api.callTool("start_workflow", json).required("id"))));
            String waiting = workflow(tasks);
            onId("get_workflow_status", size, () -> waiting, id -> api.get("/workflows/" + id));
            onId("cancel_workflow", size, () -> workflow(tasks), id -> api.post("/workflows/" + id + "/cancel", "{}"));
        }
    }

    private void dashboard(Dashboard dashboard) {
        for (int bytes : TEXT_SIZES) {
            time(
                    "dashboard message of %,d bytes".formatted(bytes),
                    () -> "x".repeat(bytes),
                    text -> dashboard.submit(
                            "/ui/threads/messages", "thread_key", "desk", "to", "desk", "content", text));
        }
        time("dashboard pause and resume", () -> "/ui/agents/quick/", path -> {
            dashboard.submit(path + "pause");
            dashboard.submit(path + "resume");
        });
        time(
                "dashboard answer",
                this::question,
                id -> dashboard.submit("/ui/deliveries/" + id + "/answer", "approve", "true"));
        time("dashboard cancel and retry", this::question, id -> {
            dashboard.submit("/ui/deliveries/" + id + "/cancel");
            dashboard.submit("/ui/deliveries/" + id + "/retry");
        });
        for (int tasks : new int[] {1, 100}) {
            time("dashboard cancel and retry of a workflow (tasks: %d)".formatted(tasks), () -> workflow(tasks), id -> {
                dashboard.submit("/ui/workflows/" + id + "/cancel");
                dashboard.submit("/ui/workflows/" + id + "/retry");
            });
        }
        for (int count : new int[] {10, 1_000}) {
            String agent = "bulk-" + count;
            api.putAgent(agent, "{\"transport\":{\"type\":\"pull\"}}");
            send(agent, count);
            time("dashboard bulk cancel and retry of %,d".formatted(count), () -> Integer.toString(count), shown -> {
                for (String action : List.of("cancel?state=queued", "retry?state=canceled")) {
                    dashboard.submit(
                            "/ui/bulk/" + action,
                            "to",
                            agent,
                            "shown",
                            shown,
                            "as_of",
                            Instant.now().toString());
                }
            });
        }
    }

    private void subcommands() throws IOException {
        for (int bytes : TEXT_SIZES) {
            subcommand("send of %,d bytes".formatted(bytes), "send", "desk", "x".repeat(bytes));
        }
        subcommand("show of a delivery", "show", question());
        subcommand("show of 100 tasks", "show", workflow(100));
        for (int count : COUNTS) {
            subcommand("deliveries, " + count, "deliveries", "--limit", Integer.toString(count));
        }
        subcommand("status", "status");
        for (int count : COUNTS) {
            String agents = IntStream.range(0, count)
                    .mapToObj("    agent-%d: {transport: {type: pull}}\n"::formatted)
                    .collect(joining("", "rouse:\n  agents:\n", ""));
            Path file = Files.writeString(service.node().folder().resolve("checked.yaml"), agents);
            subcommand("check (agents: %d)".formatted(count), "check", file.toString());
        }
    }

    /** Answers the deliveries' ids. */
    private List<String> send(String agent, int count) {
        String trigger = "{\"to\":\"%s\",\"content\":\"%s\"}".formatted(agent, "x".repeat(300));
        String batch = "{\"triggers\":[" + String.join(",", Collections.nCopies(count, trigger)) + "]}";
        return service.sender()
                .post("/triggers/batch", batch)
                .required("items")
                .valueStream()
                .map(item -> item.requiredAt("/deliveries/0/id").asString())
                .toList();
    }

    private String question() {
        return send("person", 1).get(0);
    }

    /** Starts one whose tasks all wait for an answer. */
    private String workflow(int tasks) {
        String json = IntStream.range(0, tasks)
                .mapToObj("{\"id\":\"t%d\",\"agent\":\"person\",\"content\":\"Well?\"}"::formatted)
                .collect(joining(",", "{\"tasks\":[", "]}"));
        return api.post("/workflows", json).required("id").asString();
    }

    private void sendOnce(String name, String tool, Supplier<String> body) {
        Api sender = service.sender();
        besideRest(name, body, json -> sender.post("/triggers", json), json -> sender.callTool(tool, json));
    }

    private void onId(String tool, String size, Supplier<String> ids, Consumer<String> rest) {
        besideRest(tool + size, ids, rest, id -> api.callTool(tool, "{\"id\":\"" + id + "\"}"));
    }

    private void besideRest(String name, Supplier<String> prepare, Consumer<String> rest, Consumer<String> mcp) {
        double[] millis = medianMillis(prepare, List.of(mcp, rest));
        findings.add("MCP " + name, millis[0], "ms", millis[0] / millis[1], "REST's time");
    }

    private void subcommand(String name, String... arguments) {
        time("rouse " + name, () -> "", none -> commandLine.run(arguments));
    }

    private void time(String name, Supplier<String> prepare, Consumer<String> call) {
        findings.add(name, medianMillis(prepare, List.of(call))[0], "ms");
    }

    /** The calls take turns, so that none finds the JVM warmer. {@code prepare} is not timed. */
    private double[] medianMillis(Supplier<String> prepare, List<Consumer<String>> calls) {
        List<Samples> samples = calls.stream().map(call -> new Samples()).toList();
        long end = Time.now() + options.measuringTime().dividedBy(8).toNanos() * calls.size();
        for (int round = 0; round < FEWEST_CALLS || Time.now() < end; round++) {
            for (int i = 0; i < calls.size(); i++) {
                String subject = prepare.get();
                long start = Time.now();
                calls.get(i).accept(subject);
                samples.get(i).addSince(start);
            }
        }
        return samples.stream().mapToDouble(times -> times.millis(50)).toArray();
    }

    private double rate(Runnable call) {
        Crowd.repeat(CALLERS, options.warmup().dividedBy(8), call);
        long start = Time.now();
        return Crowd.repeat(CALLERS, options.measuringTime().dividedBy(2), call) / Time.secondsSince(start);
    }
}
