package dev.rouse.delivery.queue;

import dev.rouse.agent.Agent;
import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.DeliveryOptions;
import dev.rouse.delivery.Lineage;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.NewDelivery;
import dev.rouse.delivery.Origin;
import dev.rouse.delivery.TraceContext;
import dev.rouse.delivery.Trigger;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Sends what Rouse owes, within the caller's transaction: messages from {@code system}, and replies. */
@Component
public class Notices {

    /**
     * @param once an idempotency key; a second notice with the same one is dropped
     * @param lineage one hop after its cause. Past the limits of that chain, the notice is stored and wakes nobody
     */
    public record Notice(
            Agent reader,
            boolean wake,
            Message message,
            @Nullable String once,
            Lineage lineage) {}

    /** It wakes its reader, as far as the limits of its chain allow. */
    public record Reply(Origin origin, Agent reader, Message message) {}

    private final TriggerWriter writer;
    private final Chains chains;
    private final DatabaseClock clock;

    Notices(TriggerWriter writer, Chains chains, DatabaseClock clock) {
        this.writer = writer;
        this.chains = chains;
        this.clock = clock;
    }

    public void send(List<Notice> notices) {
        write(notices.stream().map(this::address).toList());
    }

    public void reply(List<Reply> replies) {
        write(replies.stream()
                .map(reply -> address(reply.origin(), reply.reader(), true, reply.message()))
                .toList());
    }

    private void write(List<NewDelivery> deliveries) {
        writer.write(deliveries.stream().map(NewDelivery::trigger).toList(), deliveries);
    }

    private NewDelivery address(Notice notice) {
        var origin = new Origin(Agent.SYSTEM_ID, notice.once(), notice.lineage(), TraceContext.NONE, null);
        return address(origin, notice.reader(), notice.wake(), notice.message());
    }

    private NewDelivery address(Origin origin, Agent reader, boolean wake, Message message) {
        // These ask for no answer, so a manual agent only finds them in its inbox.
        boolean wakes = wake && !reader.spec().awaitsAnswers() && chains.tryAdmit(origin.lineage(), 1);
        DeliveryOptions options = wakes ? DeliveryOptions.USUAL : DeliveryOptions.INBOX_ONLY;
        return writer.address(Trigger.mint(origin, message, options, clock.instant()), reader);
    }
}
