package dev.rouse.session;

import dev.rouse.codingcli.Cli;
import dev.rouse.command.Conversation;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.json.EnumNames;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Service;

/** Finds the session for an attempt at a coding CLI. */
@Service
public class Sessions {

    /**
     * What an attempt found when it began. It can be stored, for an attempt whose reports may reach any node.
     *
     * @param latest the thread's latest messages, newest first
     */
    public record Snapshot(List<UUID> triggerIds, String place, SessionStore.Stored stored, List<UUID> latest) {}

    private final SessionStore store;
    private final ThreadHistory history;

    Sessions(SessionStore store, ThreadHistory history) {
        this.store = store;
        this.history = history;
    }

    /** @param triggerIds those of the call, the merged ones included */
    public Conversation open(OpenDelivery delivery, List<UUID> triggerIds, Cli cli, Path directory) {
        return resume(
                delivery,
                snapshot(
                        delivery,
                        triggerIds,
                        cli,
                        directory.toAbsolutePath().normalize().toString()));
    }

    /** @param where a session is resumed only where it began */
    public Snapshot snapshot(OpenDelivery delivery, List<UUID> triggerIds, Cli cli, String where) {
        SessionStore.Stored stored = store.read(SessionStore.Key.of(delivery));
        return new Snapshot(
                triggerIds, EnumNames.of(cli) + " " + where, stored, history.latest(delivery, stored.resetAt()));
    }

    public Conversation resume(OpenDelivery delivery, Snapshot snapshot) {
        return new StoredConversation(store, history, delivery, snapshot);
    }
}
