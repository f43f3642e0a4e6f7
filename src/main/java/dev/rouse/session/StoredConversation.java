package dev.rouse.session;

import dev.rouse.agent.policy.Rerun;
import dev.rouse.codingcli.Session;
import dev.rouse.codingcli.Usage;
import dev.rouse.command.Conversation;
import dev.rouse.command.History;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.problem.DatabaseErrors;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.retry.support.RetryTemplate;

/** One attempt's use of its stored session. */
final class StoredConversation implements Conversation {

    private static final Logger log = LoggerFactory.getLogger(StoredConversation.class);

    /** If the last write were lost, the next attempt would count this one's usage again. */
    private static final RetryTemplate PATIENTLY = RetryTemplate.builder()
            .withTimeout(Duration.ofMinutes(10))
            .fixedBackoff(Duration.ofMillis(250))
            .retryOn(DatabaseErrors::isTransientOrBusy)
            .build();

    private final SessionStore store;
    private final ThreadHistory history;
    private final OpenDelivery delivery;
    private final List<UUID> triggerIds;
    private final String place;
    private final SessionStore.Stored stored;
    private final @Nullable Session session;
    /** The thread's latest messages when the attempt began, newest first. */
    private final List<UUID> latest;

    StoredConversation(SessionStore store, ThreadHistory history, OpenDelivery delivery, Sessions.Snapshot snapshot) {
        this.store = store;
        this.history = history;
        this.delivery = delivery;
        this.triggerIds = snapshot.triggerIds();
        this.place = snapshot.place();
        this.stored = snapshot.stored();
        this.session = place.equals(stored.place()) ? stored.session() : null;
        this.latest = snapshot.latest();
    }

    @Override
    public @Nullable Session session() {
        return session;
    }

    @Override
    public History missed(boolean resumed) {
        return history.read(
                delivery.recipientId(),
                latest.stream()
                        .filter(id -> !resumed || !stored.known().contains(id))
                        .toList());
    }

    @Override
    public boolean mayRepeatWork() {
        return delivery.policy().rerun() != Rerun.NEVER;
    }

    @Override
    public void named(String sessionId) {
        Usage totals = session != null && session.id().equals(sessionId) ? session.totals() : null;
        // It stays behind if this node dies before the turn has reported.
        var named = new Session(sessionId, totals, true);
        quietly(() -> store.save(
                delivery, new SessionStore.Stored(stored.resetAt(), place, named, knownTo(named)), List.of()));
    }

    @Override
    public void ended(Session last, List<String> deniedTools, boolean succeeded) {
        quietly(() -> PATIENTLY.execute(context -> {
            Set<UUID> known = new HashSet<>(succeeded ? latest : knownTo(last));
            if (succeeded) {
                known.addAll(history.sentDuring(delivery));
                known.addAll(triggerIds);
            }

            store.save(delivery, new SessionStore.Stored(stored.resetAt(), place, last, known), deniedTools);
            return known;
        }));
    }

    private Set<UUID> knownTo(Session used) {
        return session != null && session.id().equals(used.id()) ? stored.known() : Set.of();
    }

    /** The work is worth more than its session, which the thread's history can stand in for. */
    private void quietly(Runnable write) {
        try {
            write.run();
        } catch (RuntimeException e) {
            log.warn("The session of delivery {} was not stored: {}", delivery.id(), DatabaseErrors.describe(e));
        }
    }
}
