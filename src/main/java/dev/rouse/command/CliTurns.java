package dev.rouse.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rouse.codingcli.Cli;
import dev.rouse.codingcli.Invocation;
import dev.rouse.codingcli.Session;
import dev.rouse.codingcli.Turn;
import dev.rouse.codingcli.TurnReport;
import dev.rouse.codingcli.Usage;
import dev.rouse.json.RawJson;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a coding CLI in its session, and once more in a new one if that session is gone or too long. */
final class CliTurns {

    private static final Logger log = LoggerFactory.getLogger(CliTurns.class);

    private final CommandRun run;
    private final CommandSpec command;
    private final Supplier<RawJson> call;
    private final Map<String, String> environment;
    private final Conversation conversation;
    private final RunListener listener;
    private final List<TurnReport> reports = new CopyOnWriteArrayList<>();

    CliTurns(
            CommandRun run,
            CommandSpec command,
            Supplier<RawJson> call,
            Map<String, String> environment,
            Conversation conversation,
            RunListener listener) {
        this.run = run;
        this.command = command;
        this.call = call;
        this.environment = environment;
        this.conversation = conversation;
        this.listener = listener;
    }

    CompletableFuture<EndedCommand> start() throws IOException {
        Session session = conversation.session();
        return turn(session, false)
                .thenCompose(
                        first -> session != null && mayReplace(first) ? replace(session, first) : kept(first, null))
                .whenComplete((ended, failure) -> listener.ended(usage()));
    }

    private boolean mayReplace(EndedCommand first) {
        return first.lostSession()
                && !run.isStopped()
                && (conversation.mayRepeatWork() || !reports.get(0).calledTools());
    }

    private CompletableFuture<EndedCommand> replace(Session lost, EndedCommand first) {
        TurnReport report = reports.get(0);
        Session old = requireNonNullElse(report.session(), lost);
        listener.output(
                RunListener.Stream.STDERR, "Session " + old.id() + " is gone or too long. Rouse starts a new one.\n");
        try {
            // If even a new session has no room for the prompt, the old one was not at fault.
            return turn(null, report.calledTools())
                    .thenCompose(second -> kept(second, second.lostSession() ? old : null));
        } catch (IOException | RuntimeException e) {
            log.warn("Session {} could not be replaced: {}", old.id(), e.toString());
            return kept(first, null);
        }
    }

    private CompletableFuture<EndedCommand> kept(EndedCommand ended, @Nullable Session restored) {
        TurnReport report = requireNonNull(ended.report());
        Session session = restored != null ? restored : report.session();
        if (session != null) {
            List<String> denied = reports.stream()
                    .flatMap(each -> each.deniedTools().stream())
                    .toList();
            conversation.ended(session, denied, ended.printed().succeeded());
        }
        return CompletableFuture.completedFuture(ended);
    }

    private @Nullable Usage usage() {
        Usage sum = null;
        for (TurnReport report : reports) {
            sum = Usage.sum(sum, report.usage());
        }
        return sum;
    }

    private CompletableFuture<EndedCommand> turn(@Nullable Session session, boolean afterLostWork) throws IOException {
        List<Closeable> files = new CopyOnWriteArrayList<>();
        try {
            return spawn(session, afterLostWork, files).whenComplete((ended, failure) -> delete(files));
        } catch (IOException | RuntimeException e) {
            delete(files);
            throw e;
        }
    }

    /** @param files collects what must be deleted afterwards */
    private CompletableFuture<EndedCommand> spawn(
            @Nullable Session session, boolean afterLostWork, List<Closeable> files) throws IOException {
        Cli cli = requireNonNull(command.cli());
        CallFields fields = CallFields.of(call.get());
        String prompt = Prompt.of(fields, command.prompt(), conversation.missed(session != null), session != null);
        prompt = afterLostWork ? Prompt.afterLostWork(prompt) : prompt;
        if (prompt.length() > cli.longestPrompt()) {
            Path whole = Files.createTempFile("rouse-prompt-", ".txt");
            files.add(() -> Files.deleteIfExists(whole));
            prompt = Prompt.shortened(prompt, cli.longestPrompt(), Files.write(whole, prompt.getBytes(UTF_8)));
        }
        Map<String, String> variables = CallEnvironment.of(environment, fields);
        CallEnvironment.bypassProxy(variables);
        List<String> args = command.argv().subList(1, command.argv().size());
        Invocation invocation = cli.invoke(new Turn(prompt, session == null ? null : session.id(), args, variables));
        variables.putAll(invocation.environment());
        if (invocation.home() != null) {
            files.add(MirroredHome.create(invocation.home(), variables));
        }
        List<String> argv = new ArrayList<>(command.argv().subList(0, 1));
        argv.addAll(invocation.arguments());

        var report = new TurnReport(
                session, conversation::named, lines -> listener.output(RunListener.Stream.STDOUT, lines));
        reports.add(report);
        return run.spawn(argv, variables, invocation.input(), report, listener);
    }

    private static void delete(List<Closeable> files) {
        for (Closeable file : files) {
            try {
                file.close();
            } catch (IOException | UncheckedIOException e) {
                log.warn("A CLI's temporary files could not be deleted: {}", e.toString());
            }
        }
    }
}
