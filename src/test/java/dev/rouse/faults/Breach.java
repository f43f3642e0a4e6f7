package dev.rouse.faults;

/** The ways in which the promise can be broken. */
enum Breach {
    /** Accepted, and then missing or never ended. */
    LOST,
    /** Stored, though no sender asked for it, or stored twice: a task that was started twice, say. */
    INVENTED,
    /** Delivered, though its recipient did not finish the last attempt, or without the result that it gave. */
    DELIVERED_UNFINISHED,
    /** Failed although Rouse waited for a successful call, or while another attempt was due. */
    WRONG_END,
    /** Timed out on the node that ran it, though no recipient takes that long. */
    FALSE_TIMEOUT,
    MISSING_NOTICE,
    /** A second notice, or one for something that did not fail. */
    SURPLUS_NOTICE,
    /** A reply that is missing, repeated, not asked for, or without the result. */
    WRONG_REPLY,
    /** A second call under {@code rerun: never}. */
    AT_MOST_ONCE_REPEATED,
    /** A further call that the last one's outcome and the agent's {@code rerun} do not allow. */
    NEEDLESS_REPEAT,
    PAST_MAX_ATTEMPTS,
    OUT_OF_THREAD_ORDER,
    OVER_CONCURRENCY,
    /** Called before the tasks that it depends on had succeeded. */
    TASK_STARTED_EARLY,
    /** Begun by a node after its takeover, or taken from a node that still had its lease. */
    UNFENCED,
    /** Neither the usual answer nor a 503 with Retry-After. */
    ODD_ANSWER
}
