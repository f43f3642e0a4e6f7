package dev.rouse.delivery;

import dev.rouse.agent.Agent;
import dev.rouse.database.DatabaseClock;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Sends messages from {@code system}, within the caller's transaction. */
@Component
public class Notices {

    /**
     * @param once a name for the occasion; a second notice under it is dropped
     * @param hops carried over from the cause, so that notices cannot keep two agents waking each other
     */
    public record Notice(
            Agent reader,
            boolean wake,
            Message message,
            @Nullable String once,
            int hops) {}

    private final Outbox outbox;
    private final DatabaseClock clock;

    Notices(Outbox outbox, DatabaseClock clock) {
        this.outbox = outbox;
        this.clock = clock;
    }

    public void send(List<Notice> notices) {
        List<NewDelivery> deliveries = notices.stream().map(this::address).toList();
        outbox.post(deliveries.stream().map(NewDelivery::trigger).toList(), deliveries);
    }

    private NewDelivery address(Notice notice) {
        var origin = new Origin(Agent.SYSTEM_ID, notice.once(), notice.hops(), null, null);
        Terms terms = notice.wake() ? Terms.USUAL : Terms.INBOX_ONLY;
        return outbox.address(Trigger.mint(origin, notice.message(), terms, clock.instant()), notice.reader());
    }
}
