package dev.rouse.delivery.admission;

import dev.rouse.agent.Agent;
import dev.rouse.agent.hold.Via;
import dev.rouse.database.Rows;
import dev.rouse.delivery.queue.Events;
import java.time.Instant;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Admission as the tables show it, for any node that does not keep the agent's queue in memory. */
@Component
public class TableAdmission {

    private final JdbcClient jdbc;
    private final Events events;

    TableAdmission(JdbcClient jdbc, Events events) {
        this.jdbc = jdbc;
        this.events = events;
    }

    public Admission of(Agent agent, Instant now) {
        var window = new RateWindow(agent.spec().rateLimit(), events.latestStarts(agent));
        UnderWay underWay = jdbc.sql("""
                select count(*), coalesce(max(started_at) filter (where not fallback), 'epoch') as by_transport,
                       coalesce(max(started_at) filter (where fallback), 'epoch') as by_fallback
                from open_delivery
                where recipient_id = ? and state = 'running' and coalesce(merged_into, id) = id
                """)
                .param(agent.id())
                .query((row, number) -> new UnderWay(
                        row.getInt("count"),
                        0,
                        Map.of(
                                Via.TRANSPORT,
                                Rows.time(row, "by_transport"),
                                Via.FALLBACK,
                                Rows.time(row, "by_fallback"))))
                .single();
        return Admission.of(agent, underWay, window, now);
    }
}
