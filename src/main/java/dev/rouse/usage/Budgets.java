package dev.rouse.usage;

import dev.rouse.agent.Agent;
import dev.rouse.agent.AgentStore;
import dev.rouse.agent.policy.Budget;
import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.alert.Alert;
import dev.rouse.delivery.alert.AlertType;
import dev.rouse.delivery.alert.Alerts;
import dev.rouse.delivery.settlement.Holds;
import dev.rouse.json.RawJson;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Keeps an agent's hold in step with its budget and its usage. The hold lapses by itself. */
@Component
public class Budgets {

    private final AgentStore agents;
    private final UsageStore usage;
    private final Holds holds;
    private final Alerts alerts;
    private final DatabaseClock clock;

    Budgets(AgentStore agents, UsageStore usage, Holds holds, Alerts alerts, DatabaseClock clock) {
        this.agents = agents;
        this.usage = usage;
        this.holds = holds;
        this.alerts = alerts;
        this.clock = clock;
    }

    /** Call it in the transaction that changes the agent's budget or adds to its usage. Returns the agent as it then is. */
    public Agent enforce(int agentId) {
        // Of two attempts that report at once, the one that gets the lock second sees both reports.
        Agent agent = agents.lock(agentId);
        Budget budget = agent.spec().budget();
        Instant now = clock.instant();
        Instant until =
                budget == null ? null : usage.spentUntil(agentId, budget, now).orElse(null);
        if (budget == null || until == null) {
            return holds.change(agentId, hold -> hold.withBudgetSpent("", null));
        }
        String reason = "Its budget of %s is spent".formatted(budget.describe());
        Agent held = holds.change(agentId, hold -> hold.withBudgetSpent(reason, until));
        Instant heldBefore = agent.hold().budgetSpentUntil();
        if (heldBefore == null || !heldBefore.isAfter(now)) {
            String content = "Agent %s has spent its budget of %s, and its deliveries wait until %s"
                    .formatted(agent.name(), budget.describe(), until.truncatedTo(ChronoUnit.SECONDS));
            alerts.raise(
                    held, List.of(new Alert(AlertType.BUDGET_SPENT, content, RawJson.of(Map.of("budget", budget)))));
        }
        return held;
    }
}
