package dev.rouse.codingcli;

import java.util.List;
import java.util.Optional;

/** The coding CLIs that Rouse can run. Each reports its tokens. */
public enum Cli {
    CLAUDE,
    CODEX,
    GEMINI,
    OPENCODE;

    public boolean reportsCost() {
        return this == CLAUDE || this == OPENCODE;
    }

    public Invocation invoke(Turn turn) {
        return particulars().invoke(turn);
    }

    /** In characters. */
    public int longestPrompt() {
        return particulars().longestPrompt();
    }

    public boolean dropsUnreadOutput() {
        return particulars().dropsUnreadOutput();
    }

    /** The first of a user's arguments that would undo what Rouse asks of the CLI. */
    public Optional<String> conflictIn(List<String> args) {
        return particulars().reservedOptions().stream()
                .filter(option -> Turn.has(args, option))
                .findFirst();
    }

    CodingCli particulars() {
        return switch (this) {
            case CLAUDE -> new ClaudeCode();
            case CODEX -> new Codex();
            case GEMINI -> new GeminiCli();
            case OPENCODE -> new Opencode();
        };
    }
}
