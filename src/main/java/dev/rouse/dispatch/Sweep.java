package dev.rouse.dispatch;

import dev.rouse.agent.Agents;
import dev.rouse.database.Chores;
import dev.rouse.database.Rows;
import java.time.Duration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The poll behind the signals: finds every agent with open work, and when its next delivery is due. */
@Component
class Sweep {

    // Steps through the pollers' index from one agent, state and priority to the next, so a long line costs one step.
    private static final String FRONTS = """
            with recursive front as (
                (select recipient_id, state, priority, due_at
                 from open_delivery
                 where node is null and not behind
                 order by recipient_id, state, priority, due_at
                 limit 1)
                union all
                select next.*
                from front, lateral (
                    select recipient_id, state, priority, due_at
                    from open_delivery
                    where node is null and not behind
                      and (recipient_id, state, priority) > (front.recipient_id, front.state, front.priority)
                    order by recipient_id, state, priority, due_at
                    limit 1) as next
            ), orphaned as (
                select recipient_id, rouse_now() as due_at
                from (select distinct recipient_id from open_delivery where state = 'running') as running
                where (select node_id from ownership where agent_id = recipient_id) is null
            )
            select recipient_id, due_at, (select revision from agent where id = recipient_id)
            from (select recipient_id, due_at from front union all table orphaned) as work
            """;

    private final JdbcClient jdbc;
    private final Lanes lanes;
    private final Agents agents;

    Sweep(JdbcClient jdbc, Lanes lanes, Agents agents, Membership membership, Chores chores) {
        this.jdbc = jdbc;
        this.lanes = lanes;
        this.agents = agents;
        membership.onChange(chores.survey(Duration.ofSeconds(1), "sweep", this::sweep)::wake);
    }

    private void sweep() {
        jdbc.sql(FRONTS).query(row -> {
            agents.forgetUnless(row.getInt("recipient_id"), row.getLong("revision"));
            lanes.expectWork(row.getInt("recipient_id"), Rows.time(row, "due_at"));
        });
    }
}
