package dev.rouse.command;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.failure.Category;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import dev.rouse.json.Durations;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Why a command is stopped, which becomes its verdict unless it had already said how it ended. */
@FunctionalInterface
public interface StopReason {

    StopReason INTERRUPT = (progress, detail) -> Verdict.interrupted(Progress.UNCERTAIN);

    /** For a run that {@link CommandRun#isIdle}. A CLI that starts another turn just as it is stopped also ends so. */
    static StopReason silence(@Nullable Duration limit) {
        String message = "No output for " + Durations.format(requireNonNullElse(limit, CommandRun.EXIT_GRACE));
        return (progress, detail) -> Verdict.of(Category.TIMEOUT, progress, "deadline", message, detail);
    }

    /** @param detail the end of what it printed */
    Verdict verdict(Progress progress, String detail);
}
