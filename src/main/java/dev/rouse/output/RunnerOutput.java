package dev.rouse.output;

import dev.rouse.command.RunListener;
import dev.rouse.concurrent.MemoryBudget;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/** What a runner's command has printed that Rouse does not have yet. It is cut, masked and bounded as on a node. */
public final class RunnerOutput {

    // Rouse knows the attempt by the token that comes with the pieces.
    private static final OutputOwner UNNAMED = new OutputOwner(new UUID(0, 0), 0, 0);

    private final UnsentOutput unsent;

    public RunnerOutput(MemoryBudget budget) {
        unsent = new UnsentOutput(UNNAMED, budget.lease(MemoryBudget.Use.LIVE_OUTPUT));
    }

    public void append(RunListener.Stream stream, String text) {
        unsent.append(stream, text, Instant.now());
    }

    /** The command has exited. */
    public void finish() {
        unsent.finish();
    }

    /** Hands over what is due, which may be nothing. If {@code send} throws, it is handed over again the next time. */
    public <T> T send(Function<List<OutputPiece>, T> send) {
        List<UnsentOutput.Row> rows = unsent.next(UnsentOutput.KEPT_BYTES);
        T answer = send.apply(rows.stream()
                .map(row -> new OutputPiece(
                        row.piece().stream(), row.endOffset(), row.piece().masked()))
                .toList());
        unsent.forget(rows);
        return answer;
    }

    public void close() {
        unsent.close();
    }
}
