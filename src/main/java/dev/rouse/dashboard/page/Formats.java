package dev.rouse.dashboard.page;

import static java.util.Objects.requireNonNull;

import dev.rouse.admin.AgentView;
import dev.rouse.agent.Transport;
import dev.rouse.agent.policy.Backoff;
import dev.rouse.delivery.State;
import dev.rouse.delivery.admission.HeldBy;
import dev.rouse.delivery.api.DeliveryView;
import dev.rouse.json.Durations;
import dev.rouse.json.EnumNames;
import dev.rouse.json.Json;
import dev.rouse.problem.Texts;
import dev.rouse.schedule.ScheduleSpec;
import dev.rouse.workflow.api.TaskView;
import dev.rouse.workflow.run.TaskState;
import dev.rouse.workflow.run.WorkflowSummary;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Values as an operator reads them. */
public final class Formats {

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private static final int MAX_ABOUT = 200;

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

    /** In cents, or finer if it is less than one. */
    public static String usd(BigDecimal amount) {
        boolean tiny = amount.signum() > 0 && amount.compareTo(new BigDecimal("0.01")) < 0;
        return String.format(Locale.ROOT, tiny ? "$%.4f" : "$%,.2f", amount);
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
        return transport == null
                ? "inbox only"
                : Json.MAPPER.valueToTree(transport).path("type").asString();
    }

    public static String timing(ScheduleSpec schedule) {
        return schedule.every() == null
                ? schedule.cron() + " in " + schedule.zone()
                : "every " + Durations.format(schedule.every());
    }

    public static String backoff(Backoff backoff) {
        Duration first = backoff.after(1);
        if (backoff instanceof Backoff.Steps steps && steps.waits().stream().anyMatch(wait -> !wait.equals(first))) {
            return steps.waits().stream().map(Durations::format).collect(Collectors.joining(", then "));
        }
        if (backoff instanceof Backoff.Growing growing
                && !growing.after(Backoff.MAX_STEPS).equals(first)) {
            return "%s, then %s, growing%s"
                    .formatted(
                            Durations.format(first),
                            Durations.format(growing.after(2)),
                            growing.max() == null ? "" : " up to " + Durations.format(growing.max()));
        }
        return Durations.format(first) + " each time";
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
            case ANSWER -> "It waits for a person's answer";
            case NO_TRANSPORT -> "Its agent has lost its transport";
            case NO_NODE -> "No live node declares its agent's command";
        };
    }

    /** What tells a delivery from others between the same two agents. */
    public static String about(DeliveryView delivery) {
        DeliveryView.Heading heading = requireNonNull(delivery.heading());
        return Stream.of(heading.subject(), heading.sourceId())
                .filter(text -> text != null && !text.isBlank())
                .findFirst()
                .map(text -> Texts.clip(text, MAX_ABOUT))
                .orElseGet(() -> heading.type() + " of " + time(delivery.createdAt()));
    }

    /** Why a delivery waits, or why it failed. */
    public static @Nullable String obstacle(DeliveryView delivery) {
        if (delivery.heldBy() != null) {
            return reason(delivery.heldBy());
        }
        boolean failed = delivery.state() == State.FAILED || delivery.state() == State.RETRYING;
        return failed && delivery.lastError() != null ? delivery.lastError().message() : null;
    }

    /** The first few. */
    public static String some(Collection<String> names, int most) {
        String first = names.stream().limit(most).collect(Collectors.joining(", "));
        return names.size() <= most ? first : first + " and others";
    }

    public static String name(WorkflowSummary workflow) {
        return workflow.name() == null ? "workflow " + workflow.id() : workflow.name();
    }

    /** @param delivery the task's, if it has one that is open */
    public static String progress(TaskView task, @Nullable DeliveryView delivery) {
        String state = word(task.state());
        if (task.state() == TaskState.RUNNING && delivery != null && delivery.heldBy() != null) {
            return "waiting · " + word(delivery.heldBy());
        }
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
