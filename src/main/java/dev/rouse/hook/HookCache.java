package dev.rouse.hook;

import dev.rouse.agent.Agent;
import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.concurrent.BackgroundLoop;
import dev.rouse.database.RowCache;
import dev.rouse.database.Signals;
import dev.rouse.failure.KnownSecrets;
import dev.rouse.json.Json;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds hooks from memory, so that no number of requests, for whatever names, reaches the database. */
@Component
class HookCache {

    // Changes are signalled. This limits how long a lost signal keeps an old secret valid.
    private static final Duration EXPIRY = Duration.ofSeconds(1);

    private static final int CACHED_CHARS = (int) Math.min(Runtime.getRuntime().maxMemory() / 400, 16 << 20);

    // The secret comes before any field that a user can fill. PostgreSQL's json operators refuse a spec with a NUL.
    private static final String SECRETS = """
            select substring(spec from '"secret":("(?:[^"\\\\]|\\\\.)*")') from hook
            """;

    private final RowCache<String, Set<String>> names;
    private final RowCache<String, Hook> hooks;
    private final Signals signals;
    private final JdbcClient jdbc;

    HookCache(JdbcClient jdbc, Signals signals, BackgroundJobs jobs) {
        this.jdbc = jdbc;
        this.signals = signals;
        this.names = new RowCache<>(
                1,
                EXPIRY,
                all -> Optional.of(Set.copyOf(jdbc.sql("select name from hook")
                        .query((row, number) -> row.getString("name"))
                        .list())));
        this.hooks =
                new RowCache<>(CACHED_CHARS, hook -> Json.write(hook.spec()).length(), EXPIRY, this::read);
        BackgroundLoop masking = jobs.loop("hook-secrets", this::maskSecrets);
        signals.on(Signals.Kind.HOOKS, unused -> {
            masking.wake();
            names.forgetAll();
            hooks.forgetAll();
        });
    }

    Optional<Hook> find(String typedName) {
        String name = Agent.normalize(typedName);
        return names.get("").orElseThrow().contains(name) ? hooks.get(name) : Optional.empty();
    }

    void forgetAfterCommit() {
        signals.send(Signals.Kind.HOOKS);
    }

    /** A recipient may quote a secret to a node that has had no request for its hook. */
    private Duration maskSecrets() {
        jdbc.sql(SECRETS).query(row -> {
            KnownSecrets.add(Json.read(row.getString(1), String.class));
        });
        return BackgroundLoop.UNTIL_WOKEN;
    }

    private Optional<Hook> read(String name) {
        return jdbc.sql("select spec from hook where name = ?")
                .param(name)
                .query((row, number) -> Json.readWithoutFallbacks(row.getString("spec"), HookSpec.class))
                .optional()
                .map(spec -> Hook.of(name, spec));
    }
}
