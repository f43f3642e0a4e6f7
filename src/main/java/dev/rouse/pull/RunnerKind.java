package dev.rouse.pull;

import dev.rouse.agent.policy.Budget;
import dev.rouse.codingcli.Cli;
import org.jspecify.annotations.Nullable;

/** What a runner that claims will run. */
public enum RunnerKind {
    COMMAND,
    /** It reads the earlier messages of a call, so they are merged by default. It reports its tokens. */
    CLI,
    /** A CLI that reports its cost too. */
    CLI_WITH_COST;

    public static RunnerKind of(@Nullable Cli cli) {
        return cli == null ? COMMAND : cli.reportsCost() ? CLI_WITH_COST : CLI;
    }

    boolean isCli() {
        return this != COMMAND;
    }

    boolean reportsFigureOf(Budget budget) {
        return budget.usd() == null ? isCli() : this == CLI_WITH_COST;
    }
}
