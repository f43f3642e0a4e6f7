package dev.rouse.pull;

/** What a runner that claims will run. */
public enum RunnerKind {
    COMMAND,
    /** It reads the earlier messages of a call, so they are merged by default. */
    CLI
}
