package dev.rouse.delivery.settlement;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.delivery.Lineage;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Priority;
import dev.rouse.delivery.State;
import dev.rouse.delivery.alert.Alert;
import dev.rouse.delivery.alert.AlertRouting;
import dev.rouse.delivery.alert.AlertType;
import dev.rouse.delivery.alert.Alerts;
import dev.rouse.delivery.queue.Chains;
import dev.rouse.delivery.queue.Notices;
import dev.rouse.failure.Failure;
import dev.rouse.json.RawJson;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Tells a sender that Rouse gave up. A workflow answers for its own tasks, and a failed notice causes no other. */
@Component
class FailureNotices {

    // The floor of every stated wait, which is also what Rouse itself allows after a stale connection.
    private static final Duration NOT_WORTH_SAYING = Duration.ofSeconds(1);

    private record Payload(
            UUID deliveryId,
            UUID triggerId,
            String to,
            int attempts,
            Failure error,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Instant expectedBackAt) {}

    private final Notices notices;
    private final Alerts alerts;
    private final AlertRouting alertRouting;
    private final Chains chains;
    private final Agents agents;

    FailureNotices(Notices notices, Alerts alerts, AlertRouting alertRouting, Chains chains, Agents agents) {
        this.notices = notices;
        this.alerts = alerts;
        this.alertRouting = alertRouting;
        this.chains = chains;
        this.agents = agents;
    }

    void tellSenders(List<Transition> transitions, Instant now) {
        List<Transition> failures = new ArrayList<>();
        for (Transition transition : transitions) {
            OpenDelivery delivery = transition.delivery();
            if (transition.state() != State.FAILED || delivery.workflowId() != null) {
                continue;
            }
            if (delivery.senderId() == Agent.SYSTEM_ID) {
                alertRouting.rescue(delivery, requireNonNull(transition.error()));
            } else {
                failures.add(transition);
            }
        }
        if (!failures.isEmpty()) {
            tell(failures, now);
        }
    }

    private void tell(List<Transition> failures, Instant now) {
        Map<UUID, Lineage> lineages = chains.after(
                failures.stream().map(failure -> failure.delivery().id()).toList());
        List<Notices.Notice> toSenders = new ArrayList<>();
        // Sorted, so that two transactions lock the recipients' alert windows in the same order.
        Map<Integer, List<Alert>> byRecipient = new TreeMap<>();
        for (Transition failure : failures) {
            Notices.Notice notice =
                    notice(failure, lineages.getOrDefault(failure.delivery().id(), Lineage.UNCAUSED), now);
            toSenders.add(notice);
            byRecipient
                    .computeIfAbsent(failure.delivery().recipientId(), id -> new ArrayList<>())
                    .add(Alert.of(AlertType.TRIGGER_FAILED, notice.message()));
        }
        notices.send(toSenders);
        byRecipient.forEach((id, own) -> alerts.raise(agents.get(id), own));
    }

    private Notices.Notice notice(Transition failure, Lineage lineage, Instant now) {
        OpenDelivery delivery = failure.delivery();
        Failure error = requireNonNull(failure.error());
        String to = agents.nameOf(delivery.recipientId());
        Duration wait = failure.statedWait();
        Instant back = wait == null || wait.compareTo(NOT_WORTH_SAYING) <= 0
                ? null
                : now.plus(wait).truncatedTo(ChronoUnit.SECONDS);
        String content = "Trigger to %s failed after %d %s: %s%s"
                .formatted(
                        to,
                        delivery.attempt(),
                        delivery.attempt() == 1 ? "attempt" : "attempts",
                        error.message(),
                        back == null ? "" : " (%s expects to be back at %s)".formatted(to, back));
        var payload = new Payload(delivery.id(), delivery.triggerId(), to, delivery.attempt(), error, back);
        var message = new Message(
                "trigger_failed",
                Priority.HIGH,
                delivery.threadKey(),
                "Trigger to " + to + " failed",
                content,
                RawJson.of(payload));
        Agent sender = agents.get(delivery.senderId());
        return new Notices.Notice(
                sender,
                delivery.reply() || sender.wakesOnNotice(),
                message,
                "failed:" + delivery.id() + ":" + delivery.round(),
                lineage);
    }
}
