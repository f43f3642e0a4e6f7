package dev.rouse.failure;

import java.time.Instant;
import java.util.Optional;

/** Says what kind of failure an attempt met. */
public final class Classifier {

    private Classifier() {}

    /** Empty when the attempt succeeded. */
    public static Optional<Verdict> judge(Evidence evidence, Rules rules, Instant now) {
        Integer status = evidence.httpStatus();
        Integer exit = evidence.exitCode();
        boolean fine = status != null ? status / 100 == 2 : exit != null && exit == 0;
        return fine ? Optional.empty() : Optional.of(classify(evidence, rules, now));
    }

    public static Verdict classify(Evidence evidence, Rules rules, Instant now) {
        Integer status = evidence.httpStatus();
        Integer exit = evidence.exitCode();
        Category category = status != null ? Statuses.ofHttp(status) : exit != null ? Statuses.ofExit(exit) : null;
        String message = status != null ? "HTTP " + status : "Exit code " + exit;
        return category == null
                ? Verdict.of(
                        Category.UNKNOWN,
                        Progress.UNCERTAIN,
                        "none",
                        message,
                        evidence.output().tail())
                : Verdict.of(
                        category,
                        Progress.FAILED,
                        "status",
                        message,
                        evidence.output().tail());
    }

    public static Verdict classify(Throwable transportError, boolean requestSent) {
        return TransportErrors.classify(transportError, requestSent);
    }
}
