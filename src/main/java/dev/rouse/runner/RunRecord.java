package dev.rouse.runner;

import dev.rouse.codingcli.Session;
import dev.rouse.codingcli.Usage;
import dev.rouse.command.Conversation;
import dev.rouse.command.History;
import dev.rouse.command.RunListener;
import dev.rouse.output.RunnerOutput;
import dev.rouse.runner.api.RunEnd;
import dev.rouse.runner.api.RunProgress;
import dev.rouse.runner.api.RunSetup;
import dev.rouse.runner.api.RunStatus;
import dev.rouse.transport.CommandOutcome;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stands in for a node's stores during one run: it answers from the setup, and keeps what is to be reported. */
final class RunRecord implements Conversation, RunListener {

    private final RunSetup setup;
    private final RunnerOutput output;
    private final AtomicReference<@Nullable String> unreportedSessionId = new AtomicReference<>();
    private volatile @Nullable Usage usage;
    private volatile RunEnd.@Nullable Turn turn;

    RunRecord(RunSetup setup, RunnerOutput output) {
        this.setup = setup;
        this.output = output;
    }

    /** If {@code send} throws, the same is offered the next time. */
    RunStatus reportProgress(Function<RunProgress, RunStatus> send) {
        String sessionId = unreportedSessionId.get();
        RunStatus status = output.send(pieces -> send.apply(new RunProgress(pieces, sessionId)));
        unreportedSessionId.compareAndSet(sessionId, null);
        return status;
    }

    RunEnd end(CommandOutcome outcome) {
        return RunEnd.of(outcome, usage, turn);
    }

    @Override
    public @Nullable Session session() {
        return setup.session();
    }

    @Override
    public History missed(boolean resumed) {
        return resumed ? setup.missed() : setup.history();
    }

    @Override
    public boolean mayRepeatWork() {
        return setup.mayRepeatWork();
    }

    @Override
    public void named(String sessionId) {
        unreportedSessionId.set(sessionId);
    }

    @Override
    public void ended(Session session, List<String> deniedTools, boolean succeeded) {
        turn = new RunEnd.Turn(session, deniedTools, succeeded);
    }

    @Override
    public void output(RunListener.Stream stream, String text) {
        output.append(stream, text);
    }

    @Override
    public void ended(@Nullable Usage used) {
        usage = used;
    }
}
