package dev.rouse.source;

import dev.rouse.database.Connections;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.settings.Settings;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Saves the schedules and hooks of rouse.yaml: after its agents, which they name, and before any job or request. */
@Component
public class DeclaredSources implements SmartLifecycle {

    private final List<Sources<?, ?>> kinds;
    private final SourceStore store;
    private final boolean embedded;
    private final Settings settings;
    private final RetryingTransactions transactions;
    private volatile boolean running;

    DeclaredSources(
            List<Sources<?, ?>> kinds,
            SourceStore store,
            Connections connections,
            Settings settings,
            RetryingTransactions transactions) {
        this.kinds = kinds;
        this.store = store;
        this.embedded = connections.isEmbedded();
        this.settings = settings;
        this.transactions = transactions;
    }

    @Override
    public void start() {
        // An embedded database has one node, whose seat changes when its data folder is restored, copied or moved.
        if (embedded) {
            Stream.of(SourceKind.values()).forEach(store::adoptDeclarations);
        }
        running = declare(settings);
    }

    /** All or none, within the caller's transaction if there is one. */
    public boolean declare(Settings file) {
        return transactions.inTransaction(() -> {
            kinds.forEach(kind -> kind.declare(file));
            return true;
        });
    }

    @Override
    public void stop() {
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return 0;
    }
}
