package dev.rouse.codingcli;

/** The coding CLIs that Rouse can run. Each reports its tokens. */
public enum Cli {
    CLAUDE,
    CODEX,
    GEMINI,
    OPENCODE;

    public boolean reportsCost() {
        return this == CLAUDE || this == OPENCODE;
    }
}
