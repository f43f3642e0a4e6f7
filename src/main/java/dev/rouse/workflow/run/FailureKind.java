package dev.rouse.workflow.run;

import dev.rouse.failure.Failure;

/** What kind of failure ended a task, which decides whether {@code continue_on_error} applies. */
public enum FailureKind {
    TIMEOUT,
    HANDLER_TRANSIENT,
    HANDLER_TERMINAL,
    EXECUTION_UNKNOWN,
    AUTHORIZATION,
    HANDLER_CONTRACT,
    /** No attempt failed: the workflow itself could not go on. */
    INTERNAL;

    static FailureKind of(Failure failure) {
        return switch (failure.category()) {
            case TIMEOUT -> failure.rule().equals("deadline") ? TIMEOUT : HANDLER_TRANSIENT;
            case NETWORK, RATE_LIMIT, CAPACITY, CRASH -> HANDLER_TRANSIENT;
            case INVALID, CONFIG, QUOTA, EXPIRED, REFUSED -> HANDLER_TERMINAL;
            case UNKNOWN, INTERRUPTED -> EXECUTION_UNKNOWN;
            case AUTH -> AUTHORIZATION;
            case CONTRACT -> HANDLER_CONTRACT;
        };
    }

    boolean mayContinue() {
        return switch (this) {
            case TIMEOUT, HANDLER_TRANSIENT, HANDLER_TERMINAL, EXECUTION_UNKNOWN -> true;
            case AUTHORIZATION, HANDLER_CONTRACT, INTERNAL -> false;
        };
    }
}
