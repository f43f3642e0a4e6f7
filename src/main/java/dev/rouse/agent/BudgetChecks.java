package dev.rouse.agent;

import dev.rouse.agent.policy.Budget;
import dev.rouse.codingcli.Cli;
import dev.rouse.json.EnumNames;
import dev.rouse.problem.Problem;
import org.jspecify.annotations.Nullable;

/** Refuses a budget that attempts could spend unseen. */
final class BudgetChecks {

    private BudgetChecks() {}

    static void requireEnforceable(
            @Nullable Budget budget, @Nullable Transport transport, @Nullable Transport fallback) {
        // What a pull agent runs is known only at its claims, which are checked instead.
        if (budget != null && !(transport instanceof Transport.Pull)) {
            requireReports(budget, "transport", transport);
            if (fallback != null) {
                requireReports(budget, "fallback", fallback);
            }
        }
    }

    private static void requireReports(Budget budget, String field, @Nullable Transport transport) {
        Cli cli = transport instanceof Transport.Command command ? command.cli() : null;
        if (cli == null) {
            throw Problem.invalid(
                    "budget",
                    "cannot be enforced, since only a cli reports its usage, and %s is not one".formatted(field));
        }
        if (budget.usd() != null && !cli.reportsCost()) {
            throw Problem.invalid(
                    "budget.usd",
                    "cannot be enforced, since %s reports no cost; give tokens instead".formatted(EnumNames.of(cli)));
        }
    }
}
