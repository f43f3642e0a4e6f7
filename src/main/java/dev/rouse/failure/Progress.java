package dev.rouse.failure;

/** How far a failed attempt got, which an agent's {@code rerun} weighs. */
public enum Progress {
    /** The recipient provably never got the work. */
    NOT_STARTED,
    /** The recipient reported the failure, or is a command that was timed out and killed. */
    FAILED,
    /** Nobody knows; the work may have succeeded. */
    UNCERTAIN
}
