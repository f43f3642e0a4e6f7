package dev.rouse.transport;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.agent.DeclaredAgents;
import dev.rouse.agent.ReferencedVariables;
import dev.rouse.agent.Transport;
import dev.rouse.codingcli.Turn;
import dev.rouse.command.CommandSpec;
import dev.rouse.command.Conversation;
import dev.rouse.concurrent.MemoryBudget;
import dev.rouse.concurrent.MonotonicClock;
import dev.rouse.database.DatabaseClock;
import dev.rouse.json.RawJson;
import dev.rouse.process.InheritedEnvironment;
import dev.rouse.process.Isolation;
import dev.rouse.session.Sessions;
import dev.rouse.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/** Runs the commands that this node's rouse.yaml declares. */
@Component
public class CommandTransport implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(CommandTransport.class);

    // Spawning takes milliseconds, which the dispatcher cannot spare.
    private final ExecutorService spawners =
            Executors.newCachedThreadPool(new CustomizableThreadFactory("rouse-command-"));
    private final ReferencedVariables referenced;
    private final Isolation isolation;
    private final OwnAddress ownAddress;
    private final Sessions sessions;
    private final List<CommandObserver> observers;
    private final MemoryBudget budget;
    private final DatabaseClock clock;
    private final MonotonicClock monotonic;

    CommandTransport(
            Settings settings,
            DeclaredAgents declared,
            ReferencedVariables referenced,
            OwnAddress ownAddress,
            Sessions sessions,
            List<CommandObserver> observers,
            MemoryBudget budget,
            DatabaseClock clock,
            MonotonicClock monotonic) {
        this.referenced = referenced;
        this.ownAddress = ownAddress;
        this.sessions = sessions;
        this.observers = observers;
        this.budget = budget;
        this.clock = clock;
        this.monotonic = monotonic;
        this.isolation = new Isolation(List.of(
                settings.file(),
                settings.dataDir().resolve("admin.key"),
                settings.dataDir().resolve("postgres")));
        if (declared.commands().anyMatch(Transport.Command::asksForIsolation)) {
            Isolation.obstacle()
                    .ifPresent(obstacle ->
                            log.warn("Commands run without isolation, so they can read the admin key. {}", obstacle));
        }
    }

    public Exchange run(Attempt attempt, Transport.Command declared, String key) {
        boolean isolated = declared.asksForIsolation() && Isolation.obstacle().isEmpty();
        var command = new CommandSpec(
                declared.statedArgv(),
                declared.cli(),
                CommandSpec.parsePrompt(declared.prompt()),
                declared.stdin() == Transport.Command.Stdin.TEXT,
                declared.directory() == null ? null : Settings.pathOf(declared.directory()),
                isolated ? isolation : null);
        var memory = new OutputMemory(budget, MemoryBudget.Use.COMMAND_OUTPUT);
        var exchange = new CommandExchange(attempt, command, memory, spawners, clock, monotonic);
        spawners.execute(() -> exchange.start(run -> run.start(
                () -> RawJson.of(attempt.call()),
                environment(attempt, declared, key, command.directory()),
                conversation(attempt, command),
                new Observers(observers, attempt))));
        return exchange;
    }

    private Conversation conversation(Attempt attempt, CommandSpec command) {
        if (command.cli() == null) {
            return Conversation.NONE;
        }
        Call call = attempt.call();
        List<UUID> triggers = Stream.concat(
                        call.earlier().stream().map(Call.Earlier::triggerId), Stream.of(call.triggerId()))
                .toList();
        return sessions.open(
                attempt.delivery(), triggers, command.cli(), requireNonNullElse(command.directory(), Path.of("")));
    }

    private Map<String, String> environment(
            Attempt attempt, Transport.Command command, String key, @Nullable Path directory) {
        Map<String, String> environment = InheritedEnvironment.of(
                System.getenv(),
                referenced.notFor(attempt.call().to(), attempt.delivery().via()),
                directory);
        environment.putAll(requireNonNullElse(command.env(), Map.of()));
        environment.put(Turn.URL_VARIABLE, ownAddress.url());
        environment.put(Turn.KEY_VARIABLE, key);
        attempt.trace().headers().forEach((name, value) -> environment.put(name.toUpperCase(Locale.ROOT), value));
        return environment;
    }

    @Override
    public void close() {
        spawners.shutdown();
    }
}
