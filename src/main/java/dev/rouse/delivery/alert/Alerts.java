package dev.rouse.delivery.alert;

import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.agent.hold.Hold;
import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.Priority;
import dev.rouse.json.EnumNames;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.settings.Settings;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Sends the alerts that {@code rouse.alerts.on} lists, each at once or in a later summary. */
@Component
public class Alerts {

    private final List<AlertType> enabled;
    private final AlertWindows windows;
    private final AlertRouting routing;
    private final Agents agents;
    private final RetryingTransactions transactions;
    private final DatabaseClock clock;

    Alerts(
            Settings settings,
            AlertWindows windows,
            AlertRouting routing,
            Agents agents,
            RetryingTransactions transactions,
            DatabaseClock clock,
            BackgroundJobs jobs) {
        this.enabled = enabledIn(settings);
        this.windows = windows;
        this.routing = routing;
        this.agents = agents;
        this.transactions = transactions;
        this.clock = clock;
        jobs.adaptive(Duration.ofSeconds(1), "alerts", this::sendSummaries);
    }

    /** Call it in the transaction that caused the alerts, with the agent as that transaction has left it. */
    public void raise(Agent agent, List<Alert> alerts) {
        List<Alert> wanted =
                alerts.stream().filter(alert -> enabled.contains(alert.type())).toList();
        if (!wanted.isEmpty()) {
            addAndSend(agent, wanted);
        }
    }

    private void sendSummaries() {
        for (int agentId : windows.agentsDue(clock.instant())) {
            transactions.inTransaction(() -> addAndSend(agents.get(agentId), List.of()));
        }
    }

    private List<AlertWindow.Summary> addAndSend(Agent agent, List<Alert> alerts) {
        AlertWindow window = windows.lock(agent.id());
        Instant now = clock.instant();
        alerts.forEach(alert -> window.add(alert, now));
        List<AlertWindow.Summary> due = window.takeDue(now);
        windows.save(agent.id(), window);
        due.forEach(summary -> routing.send(agent, message(agent, summary, now)));
        return due;
    }

    private static Message message(Agent agent, AlertWindow.Summary summary, Instant now) {
        Alert alert = summary.latest();
        Hold.Status status = agent.hold().status(now);
        ObjectNode payload = Json.MAPPER.createObjectNode().put("agent", agent.name());
        payload.putPOJO("status", status).put("count", summary.count()).putPOJO("since", summary.since());
        if (alert.details() != null) {
            payload.setAll(Json.read(alert.details().text(), ObjectNode.class));
        }
        boolean aloneAndAtOnce = summary.count() == 1 && summary.since().equals(now);
        String content = aloneAndAtOnce
                ? alert.content()
                : "%s (Since %s: %s. Agent %s is now %s.)"
                        .formatted(
                                alert.content(),
                                summary.since().truncatedTo(ChronoUnit.SECONDS),
                                counts(summary),
                                agent.name(),
                                status.state() == Hold.State.OUTAGE ? "in an outage" : EnumNames.of(status.state()));
        return new Message(EnumNames.of(alert.type()), Priority.HIGH, null, null, content, RawJson.of(payload));
    }

    private static String counts(AlertWindow.Summary summary) {
        return summary.counts().entrySet().stream()
                .map(count -> count.getValue() + " " + EnumNames.of(count.getKey()))
                .collect(Collectors.joining(", "));
    }

    public static List<AlertType> enabledIn(Settings settings) {
        return settings.check(
                "alerts.on",
                () -> settings.alertsOn()
                        .map(names -> names.stream().map(name -> EnumNames.parse(name, AlertType.class)))
                        .orElseGet(() -> Arrays.stream(AlertType.values()).filter(AlertType::isOnByDefault))
                        .toList());
    }
}
