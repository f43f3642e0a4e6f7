package dev.rouse.delivery.settlement;

import static java.util.Objects.requireNonNull;

import dev.rouse.agent.hold.AgentHold;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.database.Signals;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.State;
import dev.rouse.delivery.queue.MergedDeliveries;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;

/**
 * The one operation that ends a delivery or schedules its retry. State, attempt record, hold and notice are one
 * transaction, and replaying it changes nothing.
 */
@Component
public class Settlement {

    /** Published inside the transaction, with the transitions that applied. */
    public record Settled(List<Transition> transitions) {}

    private final RetryDecisions decisions;
    private final TransitionStore store;
    private final Holds holds;
    private final MergedDeliveries merged;
    private final FailureNotices notices;
    private final ReadMarks readMarks;
    private final RetryingTransactions transactions;
    private final Signals signals;
    private final DatabaseClock clock;
    private final ApplicationEventPublisher events;

    Settlement(
            RetryDecisions decisions,
            TransitionStore store,
            Holds holds,
            MergedDeliveries merged,
            FailureNotices notices,
            ReadMarks readMarks,
            RetryingTransactions transactions,
            Signals signals,
            DatabaseClock clock,
            ApplicationEventPublisher events) {
        this.decisions = decisions;
        this.store = store;
        this.holds = holds;
        this.merged = merged;
        this.notices = notices;
        this.readMarks = readMarks;
        this.transactions = transactions;
        this.signals = signals;
        this.clock = clock;
        this.events = events;
    }

    /** Returns the transitions that applied; an outcome that came too late has none. */
    public List<Transition> settle(List<? extends Outcome> outcomes) {
        if (outcomes.isEmpty()) {
            return List.of();
        }
        return transactions.inTransaction(() -> {
            HoldEffects effects = holds.effectsOf(outcomes);
            Map<Integer, AgentHold> before = holds.lockFor(outcomes, effects);
            Map<UUID, MergedCall> mergedCalls = lockMergedCalls(outcomes);
            Instant now = clock.instant();
            // Outcome by outcome, so that the size of a batch changes no decision.
            Map<Integer, AgentHold> current = new HashMap<>(before);
            Map<UUID, Excuse> excuses = new HashMap<>();
            List<Transition> decided = new ArrayList<>();
            for (Outcome outcome : outcomes) {
                Excuse excuse = effects.apply(outcome, current, now);
                if (!excuse.equals(Excuse.NONE)) {
                    excuses.put(outcome.delivery().id(), excuse);
                }
                decided.add(decisions.decide(outcome, excuse, now));
            }
            TransitionStore.Applied written = store.apply(decided);
            List<Transition> applied = new ArrayList<>(written.transitions());
            if (!mergedCalls.isEmpty()) {
                applied.addAll(0, settleEarlier(written.transitions(), mergedCalls, excuses, now));
            }
            signals.send(Signals.Kind.WORK, store.advanceThreads(applied));
            notices.tellSenders(applied, now);
            holds.learnFrom(written.transitions(), effects, before, now);

            events.publishEvent(new Settled(applied));
            written.withReadMarks().forEach(ending -> settle(readMarks.resolve(ending)));
            return applied;
        });
    }

    /** Settles what did not come from the dispatcher, which may be on another node, and tells it what changed. */
    public List<Transition> settleFromOutside(List<? extends Outcome> outcomes) {
        List<Transition> applied = settle(outcomes);
        signals.send(
                Signals.Kind.WORK,
                recipients(applied, transition -> transition.state().isOpen()));
        signals.send(
                Signals.Kind.ENDED,
                recipients(applied, transition -> transition.delivery().state() == State.RUNNING));
        return applied;
    }

    /** No statement is run unless an outcome is that of a merged call. */
    private Map<UUID, MergedCall> lockMergedCalls(List<? extends Outcome> outcomes) {
        Set<UUID> callIds = outcomes.stream()
                .map(Outcome::delivery)
                .filter(OpenDelivery::carriesOthers)
                .map(OpenDelivery::id)
                .collect(Collectors.toSet());
        return callIds.isEmpty()
                ? Map.of()
                : merged.lockRunningIn(callIds).stream()
                        .collect(Collectors.groupingBy(
                                delivery -> requireNonNull(delivery.mergedInto()),
                                Collectors.collectingAndThen(Collectors.toList(), MergedCall::new)));
    }

    private List<Transition> settleEarlier(
            List<Transition> applied, Map<UUID, MergedCall> calls, Map<UUID, Excuse> excuses, Instant now) {
        List<Transition> following = new ArrayList<>();
        for (Transition newest : applied) {
            MergedCall call = calls.get(newest.delivery().id());
            if (call != null) {
                Excuse excuse = excuses.getOrDefault(newest.delivery().id(), Excuse.NONE);
                following.addAll(call.follow(newest, outcome -> decisions.decide(outcome, excuse, now)));
            }
        }
        List<Transition> written = store.apply(following).transitions();
        merged.shareResults(written.stream()
                .filter(transition -> transition.state() == State.DELIVERED)
                .map(transition -> transition.delivery().id())
                .toList());
        return written;
    }

    private static List<Integer> recipients(List<Transition> transitions, Predicate<Transition> which) {
        return transitions.stream()
                .filter(which)
                .map(transition -> transition.delivery().recipientId())
                .distinct()
                .toList();
    }
}
