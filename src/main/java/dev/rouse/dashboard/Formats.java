package dev.rouse.dashboard;

import static java.util.Objects.requireNonNull;

import dev.rouse.admin.AgentView;
import dev.rouse.agent.Transport;
import dev.rouse.agent.policy.Backoff;
import dev.rouse.delivery.admission.HeldBy;
import dev.rouse.json.Durations;
import dev.rouse.json.EnumNames;
import dev.rouse.workflow.api.TaskView;
import dev.rouse.workflow.run.TaskState;
import dev.rouse.workflow.run.WorkflowSummary;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Collectors;

/** Values as an operator reads them. */
public final class Formats {

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Formats() {}

    public static String word(Enum<?> constant) {
        return EnumNames.of(constant).replace('_', ' ');
    }

    public static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    public static String count(long count, String one, String many) {
        return number(count) + " " + (count == 1 ? one : many);
    }

    public static String deliveries(long count) {
        return count(count, "delivery", "deliveries");
    }

    public static String time(Instant time) {
        return TIME.format(time);
    }

    /** In its two largest units. */
    public static String span(Duration span) {
        if (span.toDays() > 0) {
            return span.toDays() + "d" + rest(span.toHoursPart(), "h");
        }
        if (span.toHours() > 0) {
            return span.toHours() + "h" + rest(span.toMinutesPart(), "m");
        }
        if (span.toMinutes() > 0) {
            return span.toMinutes() + "m" + rest(span.toSecondsPart(), "s");
        }
        return span.toSeconds() > 0 ? span.toSeconds() + "s" : span.toMillis() + "ms";
    }

    public static String transport(AgentView agent) {
        Transport transport = requireNonNull(agent.spec()).transport();
        if (transport instanceof Transport.Http http) {
            return http.methodOrDefault() + " " + http.url();
        }
        if (transport instanceof Transport.Command command) {
            return "$ " + String.join(" ", command.statedArgv());
        }
        return transport == null ? "inbox only" : "pull";
    }

    public static String backoff(Backoff backoff) {
        return backoff instanceof Backoff.Steps steps
                ? steps.waits().stream().map(Durations::format).collect(Collectors.joining(", then "))
                : Durations.format(backoff.after(1)) + ", then " + Durations.format(backoff.after(2)) + ", growing";
    }

    public static String reason(HeldBy heldBy) {
        return switch (heldBy) {
            case PAUSED -> "Its agent is paused";
            case THROTTLED -> "Its agent is throttled";
            case OUTAGE -> "Its agent is in an outage";
            case THREAD -> "Behind an earlier delivery of its thread";
            case MERGE -> "Waiting for its thread to fall quiet";
            case CONCURRENCY -> "Every slot of its agent is busy";
            case RATE_LIMIT -> "Its agent is at its rate limit";
            case NO_TRANSPORT -> "Its agent has lost its transport";
            case NO_NODE -> "No live node declares its agent's command";
        };
    }

    public static String name(WorkflowSummary workflow) {
        return workflow.name() == null ? "workflow " + workflow.id() : workflow.name();
    }

    public static String progress(TaskView task) {
        String state = word(task.state());
        if (task.instances() != null) {
            return "%s · %s of %s"
                    .formatted(
                            state,
                            number(task.instances().done()),
                            number(task.instances().total()));
        }
        return task.state() == TaskState.RUNNING && task.attempt() > 0
                ? "%s · attempt %d of %d".formatted(state, task.attempt(), task.maxAttempts())
                : state;
    }

    private static String rest(int amount, String unit) {
        return amount == 0 ? "" : " " + amount + unit;
    }
}
