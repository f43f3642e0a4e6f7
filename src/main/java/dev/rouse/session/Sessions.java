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

    private final SessionStore store;
    private final ThreadHistory history;

    Sessions(SessionStore store, ThreadHistory history) {
        this.store = store;
        this.history = history;
    }

    /** @param triggerIds those of the call, the merged ones included */
    public Conversation open(OpenDelivery delivery, List<UUID> triggerIds, Cli cli, Path directory) {
        String place = EnumNames.of(cli) + " " + directory.toAbsolutePath().normalize();
        return new StoredConversation(store, history, delivery, triggerIds, place);
    }
}
