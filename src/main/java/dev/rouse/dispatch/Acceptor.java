package dev.rouse.dispatch;

import static java.util.Objects.requireNonNull;

import dev.rouse.agent.Agent;
import dev.rouse.api.DatabaseFaults;
import dev.rouse.api.Problem;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Hiccups;
import dev.rouse.delivery.NewDelivery;
import dev.rouse.delivery.Outbox;
import dev.rouse.delivery.StalePlan;
import dev.rouse.delivery.Starter;
import dev.rouse.delivery.State;
import dev.rouse.delivery.Trigger;
import dev.rouse.dispatch.Submissions.Submission;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Stores submitted triggers in one commit, and starts a delivery with it where a slot is free and nothing waits. */
@Component
class Acceptor {

    private static final int MAX_PLANS = 5;

    private final Outbox outbox;
    private final Launcher launcher;
    private final Lanes lanes;
    private final Flights flights;
    private final Ownership ownership;
    private final Hiccups hiccups;
    private final DatabaseClock clock;

    Acceptor(
            Outbox outbox,
            Launcher launcher,
            Lanes lanes,
            Flights flights,
            Ownership ownership,
            Hiccups hiccups,
            DatabaseClock clock) {
        this.outbox = outbox;
        this.launcher = launcher;
        this.lanes = lanes;
        this.flights = flights;
        this.ownership = ownership;
        this.hiccups = hiccups;
        this.clock = clock;
    }

    /** Answers every submission, one way or the other. */
    void accept(List<Submission> batch) {
        accept(batch, MAX_PLANS);
    }

    private void accept(List<Submission> batch, int plansLeft) {
        if (batch.isEmpty()) {
            return;
        }
        try {
            store(batch);
        } catch (StalePlan stale) {
            if (stale.takenOver()) {
                ownership.lose();
            }
            if (plansLeft == 0) {
                refuse(batch, Problem.saturated());
            } else {
                accept(batch.stream().flatMap(Acceptor::withCurrentRecipients).toList(), plansLeft - 1);
            }
        } catch (RuntimeException e) {
            if (batch.size() == 1 || DatabaseFaults.isPassing(e)) {
                refuse(batch, e);
            } else {
                // One bad row must not fail its batch mates.
                batch.forEach(submission -> accept(List.of(submission), plansLeft));
            }
        }
    }

    static void refuse(List<Submission> batch, RuntimeException cause) {
        batch.forEach(submission -> submission.result().completeExceptionally(cause));
    }

    private static Stream<Submission> withCurrentRecipients(Submission submission) {
        try {
            return Stream.of(submission.withCurrentRecipients());
        } catch (RuntimeException e) {
            refuse(List.of(submission), e);
            return Stream.empty();
        }
    }

    private void store(List<Submission> batch) {
        var plan = new Plan();
        List<List<NewDelivery>> planned = batch.stream().map(plan::place).toList();
        List<Trigger> triggers = batch.stream().map(Submission::trigger).toList();
        List<NewDelivery> deliveries = planned.stream().flatMap(List::stream).toList();
        Starter starter = plan.startsAny ? ownership.starter() : Starter.NOBODY;
        // A replay after a lost reply finds its own rows as repeats, and the reconciler puts the unsent back in line.
        Outbox.Receipt receipt =
                hiccups.survive(() -> outbox.post(triggers, deliveries, starter, plan.agents.values()));
        List<Optional<List<NewDelivery>>> results = IntStream.range(0, batch.size())
                .mapToObj(i -> receipt.repeats().contains(triggers.get(i).id())
                        ? Optional.<List<NewDelivery>>empty()
                        : Optional.of(planned.get(i).stream()
                                .map(delivery -> launch(delivery, starter, receipt))
                                .toList()))
                .toList();
        for (int i = 0; i < batch.size(); i++) {
            batch.get(i).result().complete(results.get(i));
        }
    }

    private NewDelivery launch(NewDelivery delivery, Starter starter, Outbox.Receipt receipt) {
        if (receipt.heldBack().contains(delivery.id())) {
            return delivery.as(State.QUEUED);
        }
        if (delivery.state() == State.RUNNING) {
            launcher.launch(
                    lanes.get(delivery.recipient().id()),
                    delivery.recipient(),
                    delivery.running(requireNonNull(starter.nodeId()), receipt.at()),
                    delivery.trigger());
        }
        return delivery;
    }

    private record Conversation(int agentId, String key) {}

    /** The slots and threads that one batch uses up. */
    private final class Plan {
        private final Instant now = clock.instant();
        private final IntPredicate room = flights.room();
        private final Map<Long, Agent> agents = new HashMap<>();
        private final Map<Integer, Integer> slots = new HashMap<>();
        private final Set<Conversation> threads = new HashSet<>();
        private boolean startsAny;

        List<NewDelivery> place(Submission submission) {
            return submission.recipients().stream()
                    .map(recipient -> place(outbox.address(submission.trigger(), recipient)))
                    .toList();
        }

        private NewDelivery place(NewDelivery delivery) {
            Agent agent = delivery.recipient();
            // Two submissions may have seen two revisions of an agent, and each must be checked.
            agents.putIfAbsent(agent.revision() + agent.id(), agent);
            Lane lane = lanes.find(agent.id());
            if (lane == null || delivery.state() != State.QUEUED || delivery.isDelayed()) {
                return delivery;
            }
            String threadKey = delivery.trigger().message().threadKey();
            boolean threadFree = threadKey == null
                    || (threads.add(new Conversation(agent.id(), threadKey))
                            && !lane.isBusyWith(delivery.id(), threadKey));
            int free = slots.computeIfAbsent(agent.id(), id -> freeSlots(lane, agent));
            if (!threadFree || free == 0) {
                return delivery;
            }
            boolean fits = room.test(delivery.trigger().size());
            slots.put(agent.id(), fits ? free - 1 : 0);
            if (!fits) {
                return delivery;
            }
            startsAny = true;
            lane.usedAt = now;
            return delivery.as(State.RUNNING);
        }

        private int freeSlots(Lane lane, Agent agent) {
            return lane.nextDue.isAfter(now) && !lanes.isAnnounced(agent.id())
                    ? launcher.admission(lane, agent, now).slots()
                    : 0;
        }
    }
}
