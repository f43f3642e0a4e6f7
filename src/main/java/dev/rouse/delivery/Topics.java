package dev.rouse.delivery;

import dev.rouse.api.Waiters;
import dev.rouse.database.Commits;
import dev.rouse.database.Signals;
import java.util.List;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** What long polls wait on, and the signals that wake them. A trigger's topic is its id. */
@Component
public class Topics {

    public record Inbox(int agentId) {}

    /** Something may have become startable for the agent. */
    public record Work(int agentId) {}

    private final Waiters waiters;

    Topics(Waiters waiters, Signals signals) {
        this.waiters = waiters;
        signals.on(Signals.Kind.INBOX, agentId -> waiters.signal(new Inbox(agentId)));
        for (Signals.Kind kind : List.of(Signals.Kind.WORK, Signals.Kind.ENDED, Signals.Kind.AGENT)) {
            signals.on(kind, agentId -> waiters.signal(new Work(agentId)));
        }
    }

    @EventListener
    void onSettled(Settlement.Settled settled) {
        Commits.afterwards(() -> {
            settled.transitions()
                    .forEach(transition -> waiters.signal(transition.delivery().triggerId()));
            waiters.signal(Events.TOPIC);
        });
    }
}
