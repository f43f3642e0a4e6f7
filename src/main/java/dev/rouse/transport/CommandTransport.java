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
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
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
        this.isolation = new Isolation(settings.locations().hiddenFromCommands());
        warnWithoutIsolation(declared);
    }

    public static void warnWithoutIsolation(DeclaredAgents declared) {
        if (declared.commands().anyMatch(Transport.Command::asksForIsolation)) {
            Isolation.obstacle()
                    .ifPresent(obstacle ->
                            log.warn("Commands run without isolation, so they can read the admin key. {}", obstacle));
        }
    }

    /** @param isolation applies where the declaration and this machine allow it */
    public static CommandSpec specOf(Transport.Command declared, Isolation isolation) {
        boolean isolated = declared.asksForIsolation() && Isolation.obstacle().isEmpty();
        return new CommandSpec(
                declared.statedArgv(),
                declared.cli(),
                CommandSpec.parsePrompt(declared.prompt()),
                declared.stdin() == Transport.Command.Stdin.TEXT,
                declared.directory() == null ? null : Settings.pathOf(declared.directory()),
                isolated ? isolation : null);
    }

    public Exchange run(Attempt attempt, Transport.Command declared, String key) {
        CommandSpec command = specOf(
                declared,
                isolation.ownedBy(
                        attempt.agent().id() + " at " + attempt.agent().revision()));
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

        return sessions.open(
                attempt.delivery(),
                attempt.call().triggerIds(),
                command.cli(),
                requireNonNullElse(command.directory(), Path.of("")));
    }

    private Map<String, String> environment(
            Attempt attempt, Transport.Command command, String key, @Nullable Path directory) {
        Map<String, String> environment = InheritedEnvironment.of(
                System.getenv(),
                referenced.notFor(attempt.call().to(), attempt.delivery().via()),
                directory);
        environment.putAll(requireNonNullElse(command.env(), Map.of()));
        return withAccess(environment, ownAddress.url(), key, attempt.trace().headers());
    }

    /** Adds how a command reaches Rouse, and the trace that it is part of. */
    public static Map<String, String> withAccess(
            Map<String, String> base, String url, String key, Map<String, String> traceHeaders) {
        Map<String, String> environment = new HashMap<>(base);
        environment.put(Turn.URL_VARIABLE, url);
        environment.put(Turn.KEY_VARIABLE, key);
        traceHeaders.forEach((name, value) -> environment.put(name.toUpperCase(Locale.ROOT), value));
        return environment;
    }

    @Override
    public void close() {
        spawners.shutdown();
    }
}
