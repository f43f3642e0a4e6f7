package dev.rouse.delivery.alert;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.agent.hold.Hold;
import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.Lineage;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Trigger;
import dev.rouse.delivery.queue.Notices;
import dev.rouse.delivery.queue.Triggers;
import dev.rouse.failure.Failure;
import dev.rouse.json.EnumNames;
import dev.rouse.problem.Texts;
import dev.rouse.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Sends an alert to the agent of {@code rouse.alerts.to}, and to the admin's inbox when that agent cannot take it. */
@Component
public class AlertRouting {

    private static final Logger log = LoggerFactory.getLogger(AlertRouting.class);
    // The source id tells an alert from a notice of the same type.
    private static final String SOURCE_PREFIX = "alert:";
    private static final String WAITING_AND_NOT_COPIED = """
            select t.*
            from open_delivery as d, lateral (select * from trigger where id = d.trigger_id limit 1) as t
            where d.sender_id = 0 and d.recipient_id = ? and d.state <> 'running' and starts_with(t.source_id, ?)
              and not exists(select from trigger where sender_id = 0 and source_id = 'copy:' || t.source_id offset 0)
            order by d.id
            """;

    private final String operatorName;
    private final Agents agents;
    private final Notices notices;
    private final Triggers triggers;
    private final JdbcClient jdbc;
    private final DatabaseClock clock;

    AlertRouting(
            Settings settings,
            Agents agents,
            Notices notices,
            Triggers triggers,
            JdbcClient jdbc,
            DatabaseClock clock) {
        this.operatorName = settings.alertsTo();
        this.agents = agents;
        this.notices = notices;
        this.triggers = triggers;
        this.jdbc = jdbc;
        this.clock = clock;
    }

    /** What is wrong with {@code rouse.alerts.to}. It does not stop a start, since the API may yet create the agent. */
    public Optional<String> warning() {
        return agents.find(operatorName).isPresent() ? Optional.empty() : Optional.of(noSuchAgent());
    }

    /** Copies a message from {@code system} that failed for good to the admin's inbox, if it is an alert. */
    public void rescue(OpenDelivery failed, Failure error) {
        triggers.find(failed.triggerId())
                .filter(trigger ->
                        requireNonNullElse(trigger.origin().sourceId(), "").startsWith(SOURCE_PREFIX))
                .ifPresent(alert -> copyToAdmin(alert, agents.nameOf(failed.recipientId()), error.message()));
    }

    @EventListener(ApplicationStartedEvent.class)
    void logWarning() {
        warning().ifPresent(log::warn);
    }

    void send(Agent about, Message alert) {
        // The cache does not yet show what this transaction did to the agent.
        Agent operator = agents.find(operatorName)
                .map(found -> found.id() == about.id() ? about : found)
                .orElse(null);
        if (operator == null) {
            tellAdmin(alert, noSuchAgent(), null);
            return;
        }
        notices.send(List.of(
                new Notices.Notice(operator, true, alert, SOURCE_PREFIX + UUID.randomUUID(), Lineage.UNCAUSED)));
        copyWaitingIfHeld(operator);
    }

    /** Copies the alerts that wait for this agent to the admin's inbox, if it is the one that gets them and is held. */
    public void copyWaitingIfHeld(Agent agent) {
        Hold.State state = agent.blockedBy(clock.instant());
        if (state != Hold.State.ACTIVE && agent.name().equalsIgnoreCase(operatorName)) {
            jdbc.sql(WAITING_AND_NOT_COPIED)
                    .params(agent.id(), SOURCE_PREFIX)
                    .query((row, number) -> Trigger.read(row, "id"))
                    .list()
                    .forEach(waiting -> copyToAdmin(waiting, agent.name(), "its state is " + EnumNames.of(state)));
        }
    }

    private void copyToAdmin(Trigger alert, String operator, String reason) {
        tellAdmin(
                alert.message(),
                "This alert did not reach %s: %s".formatted(operator, reason),
                "copy:" + alert.origin().sourceId());
    }

    private void tellAdmin(Message alert, String why, @Nullable String once) {
        var explained = new Message(
                alert.type(), alert.priority(), null, null, alert.content() + "\n\n" + why, alert.payload());
        notices.send(List.of(
                new Notices.Notice(agents.get(Caller.ADMIN.agentId()), false, explained, once, Lineage.UNCAUSED)));
    }

    private String noSuchAgent() {
        return "rouse.alerts.to: there is no agent %s, so alerts go to admin's inbox"
                .formatted(Texts.quote(operatorName));
    }
}
