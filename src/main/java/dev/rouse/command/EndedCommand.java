package dev.rouse.command;

import dev.rouse.codingcli.CommandOutput;
import dev.rouse.codingcli.TurnReport;
import dev.rouse.failure.Category;
import dev.rouse.failure.Output;
import dev.rouse.failure.Progress;
import dev.rouse.failure.ReportedFailure;
import dev.rouse.failure.Verdict;
import dev.rouse.failure.classifier.Classifier;
import dev.rouse.failure.classifier.Evidence;
import dev.rouse.failure.classifier.Rules;
import dev.rouse.problem.Problem;
import java.nio.file.FileSystemException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A command whose whole process tree is gone.
 *
 * @param stop why it was cut short, or null if it exited by itself
 * @param failedBeforeStop a CLI may report being stopped as a failure of its own, which must not hide the timeout
 * @param report null for a plain command
 */
public record EndedCommand(
        CommandOutput printed,
        int exitCode,
        @Nullable StopReason stop,
        boolean failedBeforeStop,
        @Nullable TurnReport report) {

    // The errno of a machine that is short of processes, memory or file descriptors, as the JDKs and unshare word it.
    private static final Pattern SHORTAGE = Pattern.compile(
            "error(=|: )(11|12|23|24|35)\\b|temporarily unavailable|Cannot allocate memory|No space left");

    /** The verdict on a command that could not be started. */
    public static Verdict notStarted(Exception cause) {
        if (cause instanceof Problem unfilled) {
            return Verdict.of(
                    Category.INVALID,
                    Progress.NOT_STARTED,
                    "template",
                    "The prompt was not sent: " + unfilled.detail());
        }
        // Of a file that cannot be used, the message is only its name.
        String message = cause instanceof FileSystemException ? cause.toString() : String.valueOf(cause.getMessage());
        Category category = SHORTAGE.matcher(message).find() ? Category.CAPACITY : Category.CONFIG;
        return Verdict.of(category, Progress.NOT_STARTED, "spawn", message);
    }

    /** What a success leaves: a CLI's final answer, or else standard output. */
    public Output result() {
        return report == null ? printed.output() : report.answer();
    }

    /** Whether the {@link #result} is text, even where it looks like JSON. */
    public boolean isAnswer() {
        return report != null;
    }

    /**
     * Empty for a success. A CLI's closing event decides. Without one, a command that was stopped did not finish,
     * whatever it exits with.
     *
     * @param senderTexts what the sender wrote, since an echo of that is no evidence
     */
    public Optional<Verdict> failure(List<String> senderTexts, Rules rules, Instant now) {
        if (printed.succeeded()) {
            return isAnswer() ? Optional.empty() : Classifier.judge(evidence(0, senderTexts, null), rules, now);
        }
        Integer ownExitCode = stop == null ? exitCode : null;
        boolean ownFailure = stop == null || (failedBeforeStop && !stop.equals(StopReason.INTERRUPT));
        ReportedFailure reported = ownFailure ? printed.failure(ownExitCode) : null;
        if (reported != null) {
            return Optional.of(Classifier.classify(evidence(ownExitCode, senderTexts, reported), rules, now));
        }
        Output lastWritten = printed.errorOutput().size() > 0 ? printed.errorOutput() : printed.output();
        if (stop != null) {
            Progress progress = printed.showsWorkDone() ? Progress.UNCERTAIN : Progress.FAILED;
            return Optional.of(stop.verdict(progress, lastWritten.tail()));
        }
        return isAnswer()
                ? Optional.of(Verdict.of(
                        Category.CONTRACT,
                        Progress.UNCERTAIN,
                        "cli:unfinished",
                        "The CLI exited without saying that it had finished",
                        lastWritten.tail()))
                : Classifier.judge(evidence(exitCode, senderTexts, null), rules, now);
    }

    private Evidence evidence(@Nullable Integer code, List<String> senderTexts, @Nullable ReportedFailure reported) {
        return new Evidence(printed.output(), printed.errorOutput(), null, code, null, senderTexts, reported);
    }

    boolean lostSession() {
        return stop == null && printed.lostSession(exitCode);
    }
}
