package dev.rouse.pull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import org.jspecify.annotations.Nullable;

/** The body of {@code /fail}: a failure envelope. Its field names are checked here, and the classifier reads the values. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record FailureReport(
        @Nullable Boolean success,
        @Nullable RawJson error,
        @Nullable RawJson errors,
        @Nullable RawJson errorType,
        @Nullable RawJson errorCode,
        @Nullable Boolean retryable,
        @Nullable RawJson retryAfter,
        @Nullable RawJson cause) {

    static final FailureReport EMPTY = new FailureReport(null, null, null, null, null, null, null, null);

    public FailureReport {
        if (Boolean.TRUE.equals(success)) {
            throw Problem.invalid("success", "must be false here; report a success with /complete");
        }
        success = false;
    }
}
