package dev.rouse.output;

import dev.rouse.command.RunListener;
import dev.rouse.json.Checks;
import dev.rouse.problem.Problem;

/**
 * A piece of output on its way from a runner.
 *
 * @param endOffset in all that the attempt has printed, so that a piece that is sent twice is stored once
 */
public record OutputPiece(RunListener.Stream stream, Long endOffset, String text) {

    public OutputPiece {
        Checks.required("stream", stream);
        Checks.required("text", text);
        if (Checks.required("end_offset", endOffset) < 0) {
            throw Problem.invalid("end_offset", "must not be negative");
        }
    }
}
