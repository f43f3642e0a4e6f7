package dev.rouse.agent.policy;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rouse.json.Checks;
import dev.rouse.json.Times;
import dev.rouse.problem.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How waiting messages go out as one call.
 *
 * @param quiet how long a call waits for its thread to be silent
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Merge(
        @Nullable Integer max,
        @Nullable Duration quiet,
        @Nullable Duration maxWait) {

    public static final int MOST = 100;

    private static final int USUAL_MAX = 10;
    private static final Duration USUAL_WAIT = Duration.ofMinutes(5);

    public static final Merge USUAL = new Merge(USUAL_MAX, null, null);

    public Merge {
        Checks.between("max", max, 1, MOST);
        Checks.atMost("quiet", quiet, Checks.DAY);
        Checks.positive("max_wait", maxWait, Checks.DAY);
        if (maxWait != null && quiet == null) {
            throw Problem.invalid("max_wait", "limits the wait for quiet, so give that too");
        }
    }

    public int limit() {
        return requireNonNullElse(max, USUAL_MAX);
    }

    public Merge withDefaults() {
        return new Merge(limit(), quiet, quiet == null ? null : longestWait(quiet));
    }

    /** When a call may go whose thread has had messages from {@code first} to {@code latest}. */
    public Instant readyAt(Instant first, Instant latest) {
        return quiet == null ? Instant.EPOCH : Times.earlier(latest.plus(quiet), first.plus(longestWait(quiet)));
    }

    private Duration longestWait(Duration silence) {
        return requireNonNullElse(maxWait, Collections.max(List.of(USUAL_WAIT, silence)));
    }
}
