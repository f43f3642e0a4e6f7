package dev.rouse.failure;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A classified failure, with what the retry policy needs to know besides.
 *
 * @param statedWait how long the recipient asked to be left alone, from a second to ten years
 */
public record Verdict(
        Failure failure, Progress progress, @Nullable Duration statedWait) {

    public static Verdict interrupted(Progress progress) {
        return of(Category.INTERRUPTED, progress, "interrupted", "Rouse stopped while the attempt ran");
    }

    /** A failure that Rouse itself observed, such as its own deadline. */
    public static Verdict of(Category category, Progress progress, String rule, String message) {
        return of(category, progress, rule, message, null);
    }

    public static Verdict of(
            Category category, Progress progress, String rule, String message, @Nullable String detail) {
        boolean mayHaveRun = progress == Progress.UNCERTAIN;
        var failure =
                new Failure(category, category.passes(), mayHaveRun, message, detail, null, null, null, null, rule);
        return new Verdict(failure, progress, null);
    }
}
