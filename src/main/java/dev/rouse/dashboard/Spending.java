package dev.rouse.dashboard;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.rouse.admin.AgentView;
import dev.rouse.agent.policy.Budget;
import dev.rouse.dashboard.page.Formats;
import dev.rouse.json.Durations;
import dev.rouse.usage.AgentUsage;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What an agent's attempts have reported lately.
 *
 * @param byPeriod the shortest period first
 * @param inBudget the usage within its budget's period, if it has a budget
 */
public record Spending(
        Map<Duration, AgentUsage> byPeriod,
        @Nullable Budget budget,
        @Nullable AgentUsage inBudget) {

    static final List<Duration> PERIODS = List.of(Duration.ofDays(1), Duration.ofDays(7), Duration.ofDays(30));

    /** Null for an agent that has neither a budget nor usage in the longest period. */
    static @Nullable Spending of(AgentView agent, List<Duration> periods, Function<Duration, AgentUsage> usageIn) {
        Budget budget = requireNonNull(agent.spec()).budget();
        Map<Duration, AgentUsage> byPeriod = new LinkedHashMap<>();
        periods.forEach(period -> byPeriod.put(period, usageIn.apply(period)));
        if (budget == null) {
            return byPeriod.values().stream().anyMatch(usage -> usage.attempts() > 0)
                    ? new Spending(byPeriod, null, null)
                    : null;
        }
        return new Spending(
                byPeriod, budget, requireNonNullElseGet(byPeriod.get(budget.per()), () -> usageIn.apply(budget.per())));
    }

    public double shareOfBudget() {
        return spent().doubleValue() / requireNonNull(budget).limit().doubleValue();
    }

    /** As in "1,500 of 5,000 tokens per 24h". */
    public String describeBudget() {
        Budget stated = requireNonNull(budget);
        String amounts = stated.usd() == null
                ? "%s of %s tokens"
                        .formatted(
                                Formats.number(spent().longValue()),
                                Formats.number(stated.limit().longValue()))
                : Formats.usd(spent()) + " of " + Formats.usd(stated.limit());
        return amounts + " per " + Durations.format(stated.per());
    }

    private BigDecimal spent() {
        AgentUsage usage = requireNonNull(inBudget);
        return requireNonNull(budget).usd() == null
                ? BigDecimal.valueOf(usage.inputTokens() + usage.outputTokens())
                : requireNonNullElse(usage.costUsd(), BigDecimal.ZERO);
    }
}
