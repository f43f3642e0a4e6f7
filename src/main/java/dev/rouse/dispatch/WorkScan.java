package dev.rouse.dispatch;

import dev.rouse.agent.Agents;
import dev.rouse.cluster.Membership;
import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.database.Rows;
import dev.rouse.manual.OpenQuestions;
import java.time.Duration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Signals can be lost, so this finds every agent with open work, and when its next delivery is due. */
@Component
class WorkScan {

    // A skip scan: it jumps from one agent, state and priority to the next, so a long queue costs one index step.
    private static final String FRONTS = """
            with recursive front as (
                (select recipient_id, state, priority, due_at, delayed or postponed as delayed
                 from open_delivery
                 where node is null and not behind
                 order by recipient_id, state, priority, due_at
                 limit 1)
                union all
                select next.*
                from front, lateral (
                    select recipient_id, state, priority, due_at, delayed or postponed as delayed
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
            from (select recipient_id, due_time(due_at, state, delayed) as due_at from front union all table orphaned) as work
            """;

    private final JdbcClient jdbc;
    private final AgentQueues queues;
    private final Agents agents;
    private final OpenQuestions questions;

    WorkScan(
            JdbcClient jdbc,
            AgentQueues queues,
            Agents agents,
            OpenQuestions questions,
            Membership membership,
            BackgroundJobs jobs) {
        this.jdbc = jdbc;
        this.queues = queues;
        this.agents = agents;
        this.questions = questions;
        membership.onChange(jobs.adaptive(Duration.ofSeconds(1), "work-scan", this::scan)::wake);
    }

    private void scan() {
        jdbc.sql(FRONTS).query(row -> {
            agents.forgetUnless(row.getInt("recipient_id"), row.getLong("revision"));
            queues.remind(row.getInt("recipient_id"), Rows.time(row, "due_at"));
            questions.remind(row.getInt("recipient_id"), Rows.time(row, "due_at"));
        });
    }
}
