package dev.rouse.usage;

import dev.rouse.agent.policy.Budget;
import dev.rouse.codingcli.Usage;
import dev.rouse.database.Columns;
import dev.rouse.database.Rows;
import dev.rouse.delivery.OpenDelivery;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The table of each attempt's usage. */
@Repository
class UsageStore {

    // Counted from the newest back, the report that reaches the limit is the one that has to leave the window.
    private static final String LAST_NEEDED = """
            select at
            from (select at, sum(case when :in_usd then cost_usd
                                      else coalesce(input_tokens, 0)::numeric + coalesce(output_tokens, 0) end)
                                 over (order by at desc) as spent
                  from attempt_usage
                  where agent_id = :agent and at > from_micros(:since)) as reports
            where spent >= :limit
            order by at desc
            limit 1
            """;

    private static final String SUM = """
            select count(*) as attempts, sum(input_tokens) as input_tokens, sum(output_tokens) as output_tokens,
                   trim_scale(sum(cost_usd)) as cost_usd
            from attempt_usage
            where agent_id = ? and at >= from_micros(?)
            """;

    // A skip scan: one index step for each agent.
    private static final String AGENTS = """
            with recursive found(id) as (
                select min(agent_id) from attempt_usage
                union all
                select (select min(agent_id) from attempt_usage where agent_id > id) from found where id is not null
            )
            select id from found where id is not null
            """;

    private static final String DELETE = """
            delete from attempt_usage
            where ctid = any(array(
                select ctid from attempt_usage as u
                where agent_id = ? and at < from_micros(?)
                  and not exists(select from trigger where id = delivery_id(u.delivery_id, 0) offset 0)
                limit ?
                for update skip locked))
            """;

    private final JdbcClient jdbc;

    UsageStore(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Repeating it changes nothing. */
    void add(OpenDelivery attempt, Usage usage, Instant at) {
        jdbc.sql("""
                insert into attempt_usage (delivery_id, serial, agent_id, at, input_tokens, output_tokens, cost_usd)
                values (?, ?, ?, from_micros(?), ?::bigint, ?::bigint, trim_scale(?::numeric))
                on conflict do nothing
                """)
                .params(attempt.id(), attempt.serial(), attempt.recipientId(), Columns.micros(at))
                .param(usage.inputTokens())
                .param(usage.outputTokens())
                .param(usage.costUsd())
                .update();
    }

    /** When the agent's spending falls below its budget again, if it is not below it now. */
    Optional<Instant> spentUntil(int agentId, Budget budget, Instant now) {
        return jdbc.sql(LAST_NEEDED)
                .param("in_usd", budget.usd() != null)
                .param("agent", agentId)
                .param("since", Columns.micros(now.minus(budget.per())))
                .param("limit", budget.limit())
                .query((row, number) -> Rows.time(row, "at").plus(budget.per()))
                .optional();
    }

    AgentUsage sum(int agentId, Instant since) {
        return jdbc.sql(SUM)
                .params(agentId, Columns.micros(since))
                .query((row, number) -> new AgentUsage(
                        row.getLong("attempts"),
                        row.getLong("input_tokens"),
                        row.getLong("output_tokens"),
                        row.getBigDecimal("cost_usd")))
                .single();
    }

    List<Integer> agentIds() {
        return jdbc.sql(AGENTS).query((row, number) -> row.getInt("id")).list();
    }

    /** Deletes up to {@code limit} reports from before this time, of deliveries that are gone. */
    int delete(int agentId, Instant before, int limit) {
        return jdbc.sql(DELETE).params(agentId, Columns.micros(before), limit).update();
    }
}
