package dev.rouse.agent;

import dev.rouse.agent.policy.SendPermission;
import dev.rouse.database.Columns;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Finds a topic's subscribers, by a table that follows every agent's {@code subscribes}. */
@Repository
public class Subscriptions {

    private static final String SUBSCRIBERS = """
            select id, revision
            from (select distinct agent_id from subscription where prefix = any(:prefixes) and :topic like pattern) as s,
                 lateral (select id, revision from agent where id = s.agent_id and name like any(:names) limit 1) as a
            limit :limit
            """;

    private final JdbcClient jdbc;
    private final Agents agents;

    Subscriptions(JdbcClient jdbc, Agents agents) {
        this.jdbc = jdbc;
        this.agents = agents;
    }

    /** Each once, as it stands in the database. */
    public List<Agent> subscribers(String topic, SendPermission within, int limit) {
        String lowerCase = topic.toLowerCase(Locale.ROOT);
        String[] prefixes = IntStream.rangeClosed(0, lowerCase.length())
                .mapToObj(length -> lowerCase.substring(0, length))
                .toArray(String[]::new);
        List<Integer> ids = new ArrayList<>();
        jdbc.sql(SUBSCRIBERS)
                .param("prefixes", prefixes)
                .param("topic", lowerCase)
                .param("names", within.asLikePatterns())
                .param("limit", limit)
                .query(row -> {
                    agents.forgetUnless(row.getInt("id"), row.getLong("revision"));
                    ids.add(row.getInt("id"));
                });
        return agents.getAll(ids).stream().filter(agent -> !agent.deleted()).toList();
    }

    /** Within the transaction that changes the agent. */
    void replace(int agentId, @Nullable List<String> stated) {
        jdbc.sql("delete from subscription where agent_id = ?").param(agentId).update();
        if (stated == null) {
            return;
        }
        List<String> patterns = stated.stream()
                .map(pattern -> pattern.toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
        jdbc.sql(
                        "insert into subscription (agent_id, pattern, prefix) select :agent, unnest(:pattern), unnest(:prefix)")
                .param("agent", agentId)
                .params(new Columns<>(patterns)
                        .text("pattern", SendPermission::asLikePattern)
                        .text("prefix", pattern -> pattern.split("\\*", 2)[0])
                        .arrays())
                .update();
    }
}
