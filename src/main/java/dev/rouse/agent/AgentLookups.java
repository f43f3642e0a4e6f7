package dev.rouse.agent;

import dev.rouse.database.Columns;
import java.util.HashMap;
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

    Map<String, Integer> idsOf(Set<String> names) {
        Map<String, Integer> ids = new HashMap<>();
        jdbc.sql("select name, id from agent where name = any(?) and deleted_at is null")
                .param(names.toArray(String[]::new))
                .query(row -> {
                    ids.put(row.getString("name"), row.getInt("id"));
                });
        return ids;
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
}
