package dev.rouse.runner.api;

/** Where a runner's attempt stands. */
public record RunStatus(Standing attempt) {

    public enum Standing {
        RUNNING,
        /** By this report or an earlier one, which may be the command's own. */
        SUCCEEDED,
        /** It has failed by a report, or was canceled. */
        OVER,
        /** Rouse stopped waiting for it, and does not know what came of it. */
        ABANDONED
    }
}
