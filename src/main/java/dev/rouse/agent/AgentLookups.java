package dev.rouse.agent;

import dev.rouse.database.Columns;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads agents for the cache, many at a time. Each first trigger to an agent waits for this, so it does without JPA. */
@Repository
class AgentLookups {
    private final JdbcClient jdbc;

    AgentLookups(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    Map<String, Integer> idsOf(List<String> names) {
        return idsByName(jdbc.sql("select name, id from agent where name = any(?) and deleted_at is null")
                .param(names.toArray(String[]::new)));
    }

    /** The ids of the next agents, leaving out those whose spec would take much memory. */
    Map<String, Integer> smallOnesAfter(int id, int limit) {
        return idsByName(jdbc.sql("""
                select name, id from agent
                where id > ? and deleted_at is null and octet_length(spec) < 2000
                order by id
                limit ?
                """).params(id, limit));
    }

    Map<Integer, Agent> byId(Set<Integer> ids) {
        return jdbc
                .sql("select * from agent where id = any(?)")
                .param(Columns.intArray(ids))
                .query((row, number) -> new AgentRow(row).toAgent())
                .list()
                .stream()
                .collect(Collectors.toMap(Agent::id, agent -> agent));
    }

    private static Map<String, Integer> idsByName(JdbcClient.StatementSpec query) {
        Map<String, Integer> ids = new HashMap<>();
        query.query(row -> {
            ids.put(row.getString("name"), row.getInt("id"));
        });
        return ids;
    }
}
