package dev.rouse.delivery.settlement;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.agent.Agent;
import dev.rouse.agent.hold.AgentHold;
import dev.rouse.agent.hold.CircuitBreaker;
import dev.rouse.agent.hold.Hold;
import dev.rouse.agent.hold.Via;
import dev.rouse.database.AfterCommit;
import dev.rouse.delivery.alert.Alert;
import dev.rouse.delivery.alert.AlertRouting;
import dev.rouse.delivery.alert.AlertType;
import dev.rouse.delivery.alert.Alerts;
import dev.rouse.delivery.queue.Events;
import dev.rouse.json.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Makes a change of hold known: in the activity feed and, where a person should act, in the log and by an alert. */
@Component
class HoldAnnouncements {

    private static final Logger log = LoggerFactory.getLogger(HoldAnnouncements.class);

    private record Change(
            @JsonUnwrapped Hold.Status status,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Via via) {}

    private final Events events;
    private final Alerts alerts;
    private final AlertRouting routing;

    HoldAnnouncements(Events events, Alerts alerts, AlertRouting routing) {
        this.events = events;
        this.alerts = alerts;
        this.routing = routing;
    }

    void announce(Agent agent, AgentHold before, AgentHold after) {
        // As of the epoch, a throttle that has lapsed still counts, so that its end is announced once.
        announceStatus(agent, null, before.status(Instant.EPOCH), after.status(Instant.EPOCH));
        announceStatus(
                agent,
                Via.FALLBACK,
                before.fallback().status(Instant.EPOCH),
                after.fallback().status(Instant.EPOCH));
        alertOf(agent, "Agent " + agent.name(), before.first(), after.first());
        alertOf(agent, "The fallback of agent " + agent.name(), before.fallback(), after.fallback());
    }

    private void announceStatus(Agent agent, @Nullable Via via, Hold.Status before, Hold.Status after) {
        if (after.state() != before.state()) {
            events.add(
                    after.state() == Hold.State.ACTIVE ? "agent_resumed" : "agent_held",
                    agent.id(),
                    null,
                    new Change(after, via));
            routing.copyWaitingIfHeld(agent);
        }
    }

    private void alertOf(Agent agent, String subject, Hold before, Hold after) {
        CircuitBreaker was = announced(before);
        CircuitBreaker is = announced(after);
        if (is != null && (was == null || was.needsOperator() != is.needsOperator())) {
            String meanwhile = agent.blockedBy(Instant.EPOCH) == Hold.State.ACTIVE
                    ? "its other transport takes its deliveries"
                    : "its deliveries wait";
            if (is.needsOperator()) {
                alert(
                        agent,
                        AlertType.AGENT_PAUSED,
                        "%s is paused, and %s until a probe succeeds: %s".formatted(subject, meanwhile, is.reason()));
            } else {
                alert(
                        agent,
                        AlertType.AGENT_OUTAGE,
                        "%s is in an outage, and %s: %s".formatted(subject, meanwhile, is.reason()));
            }
        } else if (was != null && is == null) {
            alert(
                    agent,
                    AlertType.AGENT_RECOVERED,
                    "%s is out of the %s that began at %s"
                            .formatted(
                                    subject,
                                    was.needsOperator() ? "pause" : "outage",
                                    was.since().truncatedTo(ChronoUnit.SECONDS)));
        }
        if (before.pause() == null && after.pause() != null && after.pause().automatic()) {
            alert(
                    agent,
                    AlertType.AGENT_PAUSED,
                    subject + " is paused until you resume or change it: "
                            + after.pause().reason());
        }
    }

    private static @Nullable CircuitBreaker announced(Hold hold) {
        CircuitBreaker breaker = hold.breaker();
        return breaker == null || breaker.silent() ? null : breaker;
    }

    private void alert(Agent agent, AlertType type, String content) {
        AfterCommit.run(() -> log.warn("{}", Json.write(content)));
        alerts.raise(agent, List.of(new Alert(type, content, null)));
    }
}
