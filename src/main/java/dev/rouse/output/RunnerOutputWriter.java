package dev.rouse.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.OpenDelivery;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Component;

/** Stores the output that runners send, masked once more for the secrets that only Rouse knows. */
@Component
public class RunnerOutputWriter {

    private final OutputStore store;
    private final DatabaseClock clock;

    RunnerOutputWriter(OutputStore store, DatabaseClock clock) {
        this.store = store;
        this.clock = clock;
    }

    public void add(OpenDelivery attempt, List<OutputPiece> pieces) {
        Instant now = clock.instant();
        store.add(pieces.stream()
                .map(piece -> new UnsentOutput.Row(
                        OutputOwner.of(attempt),
                        piece.endOffset(),
                        new Piece(piece.stream(), now, piece.text().getBytes(UTF_8), 0)))
                .toList());
    }
}
