package dev.rouse.delivery;

import dev.rouse.agent.Hold;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Hiccups;
import dev.rouse.database.Signals;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

    private final Decisions decisions;
    private final TransitionStore store;
    private final Holds holds;
    private final FailureNotices notices;
    private final Hiccups hiccups;
    private final Signals signals;
    private final DatabaseClock clock;
    private final ApplicationEventPublisher events;

    Settlement(
            Decisions decisions,
            TransitionStore store,
            Holds holds,
            FailureNotices notices,
            Hiccups hiccups,
            Signals signals,
            DatabaseClock clock,
            ApplicationEventPublisher events) {
        this.decisions = decisions;
        this.store = store;
        this.holds = holds;
        this.notices = notices;
        this.hiccups = hiccups;
        this.signals = signals;
        this.clock = clock;
        this.events = events;
    }

    /** Returns the transitions that applied; an outcome that came too late has none. */
    public List<Transition> settle(List<? extends Outcome> outcomes) {
        if (outcomes.isEmpty()) {
            return List.of();
        }
        return hiccups.inTransaction(() -> {
            Map<Integer, Hold> before = holds.lockFor(outcomes);
            Instant now = clock.instant();
            List<Transition> applied = store.apply(outcomes.stream()
                    .map(outcome -> decisions.decide(
                            outcome, before.getOrDefault(outcome.delivery().recipientId(), Hold.NONE), now))
                    .toList());
            Set<Integer> withWork = new HashSet<>(store.advanceThreads(applied));
            applied.stream()
                    .filter(transition -> transition.state().isOpen())
                    .forEach(transition -> withWork.add(transition.delivery().recipientId()));
            notices.tellSenders(applied, now);
            holds.learnFrom(applied, before, now);
            signals.send(Signals.Kind.WORK, withWork);
            events.publishEvent(new Settled(applied));
            return applied;
        });
    }

    /** Settles what did not come from the dispatcher, which is told to let go of any attempt that this ends. */
    public List<Transition> settleFromOutside(List<? extends Outcome> outcomes) {
        List<Transition> applied = settle(outcomes);
        signals.send(
                Signals.Kind.ENDED,
                applied.stream()
                        .map(Transition::delivery)
                        .filter(delivery -> delivery.state() == State.RUNNING)
                        .map(OpenDelivery::recipientId)
                        .distinct()
                        .toList());
        return applied;
    }
}
