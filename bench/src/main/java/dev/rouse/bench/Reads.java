package dev.rouse.bench;

import dev.rouse.bench.load.Api;
import dev.rouse.bench.load.Dashboard;
import dev.rouse.bench.load.Samples;
import dev.rouse.bench.load.Time;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.measure.Table;
import dev.rouse.bench.rig.Service;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Times each kind of read on a {@link History}, one call after another: REST, MCP and the dashboard's pages. */
final class Reads {
    private static final int UNTIMED_CALLS = 20;
    private static final int TIMED_CALLS = 200;

    private static final String BY_ANYONE = """
            /agents
            /triggers/{trigger}
            /deliveries/{delivery}
            /deliveries
            /deliveries?limit=500
            /deliveries?state=queued
            /deliveries?state=running
            /deliveries?state=retrying
            /deliveries?state=delivered
            /deliveries?state=failed
            /deliveries?state=canceled
            /deliveries?to={agent}
            /deliveries?to={agent}&state=failed
            /deliveries?to={agent}&state=canceled
            /deliveries?to={recent}&state=failed
            /deliveries?to={recent}&state=retrying
            /deliveries?to=sender
            /deliveries?from=sender
            /deliveries?from=sender&state=failed
            /deliveries?from=sender&state=stored
            /deliveries?from={agent}
            /deliveries?category=invalid
            /deliveries?category=auth
            /deliveries?category=invalid&from=system
            /deliveries?category=capacity&to={recent}
            /deliveries?from=system&state=delivered
            /deliveries?thread_key={thread}
            /deliveries?since={past}
            /deliveries?until={past}
            /deliveries?order=oldest
            /deliveries?type=unused
            /deliveries?source_id={source}
            /deliveries?q={source}
            /deliveries?q={delivery}
            /deliveries?q={trigger}
            /deliveries?q=nowhere+to+be+found
            /deliveries?q=review
            /workflows
            /workflows/{workflow}
            /workflows/{workflow}/tasks/each/instances
            /agents/sender/inbox
            /threads
            /threads/messages?thread_key={thread}
            /activity
            /activity?agent=sender
            /activity?agent={agent}
            /activity?trigger_id={trigger}
            /activity?thread_key={thread}
            /activity?type=trigger_failed
            /activity?type=agent_held
            /activity?agent={agent}&type=trigger_failed
            /activity?agent={recent}&type=trigger_failed
            /activity?agent={recent}&type=trigger_retry
            """;
    private static final String BY_THE_ADMIN = """
            /agents/{agent}/inbox
            /agents/{agent}/inbox?status=read
            /agents/{agent}/inbox?status=all
            /agents/{agent}/inbox?type=unused
            /agents/{agent}/inbox?status=all&thread_key={thread}
            /admin/retries
            /admin/retries?to={agent}
            /admin/retries?to={recent}
            /admin/retries?from=sender
            /admin/retries?from={agent}
            /admin/retries?category=capacity
            /admin/retries?category=network
            /admin/summary
            /agents/{agent}/usage
            /deliveries/{delivery}/output
            /schedules
            /schedules/report-0
            /hooks
            /hooks/push-0/requests
            """;
    /** The pages that a form leads to. The others are found by their links. */
    private static final String PAGES = """
            /ui/agents?name=veteran
            /ui/agents/{agent}
            /ui/deliveries?q={source}
            /ui/deliveries?q={delivery}
            /ui/deliveries?q=nowhere+to+be+found
            /ui/failed?q=nowhere+to+be+found
            /ui/failed?from=sender
            /ui/failed?to={recent}
            /ui/failed?category=auth
            /ui/retries?q={delivery}
            /ui/retries?q=nowhere+to+be+found
            /ui/bulk/retry?state=failed
            /ui/bulk/retry?state=failed&to={agent}
            /ui/bulk/retry?state=failed&from=sender
            /ui/bulk/retry?state=delivered
            /ui/bulk/retry?state=retrying
            /ui/bulk/cancel?state=queued
            /ui/bulk/cancel?state=retrying
            /ui/bulk/cancel?state=retrying&all=true
            /ui/bulk/retry?state=failed&all=true
            /ui/bulk/cancel?state=retrying&to={agent}
            """;

    private static final String TOOLS = """
            list_agents {}
            get_trigger {"id":"{trigger}"}
            get_inbox {}
            list_threads {}
            get_thread_messages {"thread_key":"{thread}"}
            list_workflows {}
            get_workflow_status {"id":"{workflow}"}
            send_to_inbox {"to":["sender"],"content":"Hello"}
            """;

    private final Options options;
    private final Service service;
    private final JsonNode delivery;
    private final JsonNode workflow;
    private final Table table = new Table("read", "first call ms", "later calls", "p50 ms", "p99 ms");
    private final List<String> failures = new ArrayList<>();

    Reads(Options options, Service service) {
        this.options = options;
        this.service = service;
        delivery =
                service.admin().get("/deliveries?limit=1&to=" + History.AGENT).requiredAt("/items/0");
        workflow = service.admin().get("/workflows?limit=1").requiredAt("/items/0");
    }

    void run() {
        (BY_ANYONE + BY_THE_ADMIN).lines().forEach(path -> timeGet("admin", service.admin(), path));
        BY_ANYONE.lines().forEach(path -> timeGet("sender", service.sender(), path));
        TOOLS.lines().map(line -> line.split(" ", 2)).forEach(call -> timeTool(call[0], fill(call[1])));
        noteFailure("dashboard", () -> {
            var dashboard = Dashboard.logIn(service.admin());
            Stream.concat(dashboard.pages().stream(), PAGES.lines()).forEach(page -> timePage(dashboard, page));
        });
        table.print();
        if (!failures.isEmpty()) {
            throw new IllegalStateException("Some reads failed:\n" + String.join("\n", failures));
        }
    }

    private void timeGet(String caller, Api api, String path) {
        String filled = fill(path);
        time(caller + " " + path, () -> api.get(filled));
    }

    private void timePage(Dashboard dashboard, String path) {
        String filled = fill(path);
        time("page " + path, () -> dashboard.open(filled));
    }

    private void timeTool(String tool, String arguments) {
        time("MCP " + tool, () -> service.sender().callTool(tool, arguments));
    }

    private String fill(String template) {
        return template.replace("{agent}", History.AGENT)
                .replace("{thread}", History.THREAD)
                .replace("{recent}", RecentWork.AGENT)
                .replace("{source}", RecentWork.SOURCE_ID)
                .replace("{workflow}", workflow.required("id").asString())
                .replace("{past}", Instant.now().minus(Duration.ofHours(1)).toString())
                .replace("{delivery}", delivery.required("id").asString())
                .replace("{trigger}", delivery.required("trigger_id").asString());
    }

    private void time(String name, Runnable call) {
        if (!options.wantsRead(name)) {
            return;
        }
        noteFailure(name, () -> {
            Samples first = repeat(call, 1);
            repeat(call, UNTIMED_CALLS);
            Samples samples = repeat(call, TIMED_CALLS);
            table.add(name, first.millis(100), samples.count(), samples.millis(50), samples.millis(99));
        });
    }

    /** A slow call is made fewer times. */
    private Samples repeat(Runnable call, int times) {
        var samples = new Samples();
        long end = Time.now() + options.measuringTime().toNanos();
        do {
            long start = Time.now();
            call.run();
            samples.addSince(start);
        } while (samples.count() < times && Time.now() < end);
        return samples;
    }

    private void noteFailure(String name, Runnable work) {
        try {
            work.run();
        } catch (UncheckedIOException | IllegalStateException e) {
            failures.add(name + ": " + e.getMessage());
        }
    }
}
