package dev.rouse.runner.api;

import dev.rouse.json.Checks;
import dev.rouse.output.OutputPiece;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param sessionId once the CLI has named it */
public record RunProgress(
        List<OutputPiece> output, @Nullable String sessionId) {

    public RunProgress {
        Checks.noNulls("output", Checks.required("output", output));
        Checks.label("session_id", sessionId);
    }
}
