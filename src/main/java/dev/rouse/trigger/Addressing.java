package dev.rouse.trigger;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.agent.SendPermissions;
import dev.rouse.agent.Subscriptions;
import dev.rouse.agent.Transport;
import dev.rouse.agent.policy.SendPermission;
import dev.rouse.database.Ids;
import dev.rouse.delivery.Lineage;
import dev.rouse.delivery.Origin;
import dev.rouse.delivery.Trigger;
import dev.rouse.delivery.queue.Chains;
import dev.rouse.delivery.queue.QueueCounts;
import dev.rouse.delivery.queue.Triggers;
import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import dev.rouse.pull.RunnerAttempts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Resolves and checks a request's sender and recipients. */
@Component
public class Addressing {

    private static final int MAX_LISTED = 50;

    private final Agents agents;
    private final SendPermissions permissions;
    private final Subscriptions subscriptions;
    private final QueueCounts queueCounts;
    private final Triggers triggers;
    private final RunnerAttempts runs;

    Addressing(
            Agents agents,
            SendPermissions permissions,
            Subscriptions subscriptions,
            QueueCounts queueCounts,
            Triggers triggers,
            RunnerAttempts runs) {
        this.subscriptions = subscriptions;
        this.agents = agents;
        this.permissions = permissions;
        this.queueCounts = queueCounts;
        this.triggers = triggers;
        this.runs = runs;
    }

    /** @param placeOf finds the request's place in a chain */
    public Origin origin(SendContext context, SendRequest request, Function<Chains.Clues, Lineage> placeOf) {
        Caller caller = context.caller();
        permissions.of(caller).requireAnyone();
        String sourceId = request.sourceId();
        String key = context.idempotencyKey();
        if (key != null && sourceId != null && !key.equals(sourceId)) {
            throw Problem.invalid("source_id", "differs from the Idempotency-Key header; give one of the two");
        }
        int senderId = senderId(caller, request.from());
        Lineage lineage = placeOf.apply(new Chains.Clues(caller, senderId, request.causedBy(), request.threadKey()));
        return new Origin(senderId, key == null ? sourceId : key, lineage, context.trace(), null);
    }

    /** Null unless an attempt sends by MCP or runs a coding CLI. A script's sends are its own, and may run side by side. */
    public @Nullable InheritedThread inheritedThread(SendContext context) {
        Caller.AttemptId attempt = context.caller().attempt();
        if (attempt == null
                || !(context.byTool() || runsCli(agents.get(context.caller().agentId()), attempt))) {
            return null;
        }
        UUID triggerId = Ids.triggerOf(attempt.deliveryId());
        Trigger running = triggers.findHeads(List.of(triggerId)).get(triggerId);
        return new InheritedThread(
                attempt.deliveryId(), running == null ? null : running.message().threadKey());
    }

    private boolean runsCli(Agent agent, Caller.AttemptId attempt) {
        if (agent.pulls()) {
            return runs.find(attempt).filter(run -> run.session() != null).isPresent();
        }
        return Stream.of(agent.spec().transport(), agent.spec().fallback())
                .anyMatch(transport -> transport instanceof Transport.Command command && command.cli() != null);
    }

    /** Refuses names that the caller may not send to, whether such agents exist or not. */
    public void requirePermission(Caller caller, Collection<String> names) {
        SendPermission permission = permissions.of(caller);
        names.forEach(name -> permission.require(Agent.normalize(name)));
    }

    /** A full inbox does not refuse a topic, since one subscriber would then silence it for all. */
    List<Agent> recipients(Caller caller, TriggerRequest request) {
        String topic = request.topic();
        if (topic == null) {
            return recipients(request.namedRecipients());
        }
        List<Agent> subscribers = subscriptions.subscribers(topic, permissions.of(caller), Intake.MAX_DELIVERIES + 1);
        if (subscribers.size() > Intake.MAX_DELIVERIES) {
            throw Problem.overLimit(
                    "topic", "has more than %d subscribers, which is the limit".formatted(Intake.MAX_DELIVERIES));
        }
        return subscribers;
    }

    public List<Agent> recipients(Collection<String> names) {
        List<Agent> recipients = new ArrayList<>(names.size());
        List<String> unknown = new ArrayList<>();
        names.forEach(name -> agents.find(name).ifPresentOrElse(recipients::add, () -> unknown.add(name)));
        if (!unknown.isEmpty()) {
            String listed = unknown.stream().limit(MAX_LISTED).map(Texts::quote).collect(Collectors.joining(", "));
            throw Problem.unprocessable(
                            "unknown_recipient",
                            "there is no agent " + listed
                                    + (unknown.size() > MAX_LISTED
                                            ? " and %d more".formatted(unknown.size() - MAX_LISTED)
                                            : ""))
                    .in("to");
        }
        recipients.stream()
                .filter(agent -> queueCounts.isFull(agent.id()))
                .findFirst()
                .ifPresent(full -> {
                    throw new Problem(
                                    HttpStatus.TOO_MANY_REQUESTS,
                                    "inbox_full",
                                    "%s has reached the limit of %d open or unread messages"
                                            .formatted(full.name(), QueueCounts.INBOX_LIMIT))
                            .in("to");
                });
        return recipients;
    }

    private int senderId(Caller caller, @Nullable String from) {
        if (from == null || Agent.normalize(from).equals(caller.name())) {
            return caller.agentId();
        }
        if (!caller.isAdmin()) {
            throw Problem.forbidden("this key sends only as " + caller.name()).in("from");
        }
        return agents.find(from)
                .orElseThrow(() -> Problem.unprocessable(
                                "unknown_sender",
                                "there is no agent %s to take the notices; create it first"
                                        .formatted(Texts.quote(from)))
                        .in("from"))
                .id();
    }
}
