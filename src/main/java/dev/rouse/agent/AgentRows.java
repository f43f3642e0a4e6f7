package dev.rouse.agent;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.repository.CrudRepository;

/** Its queries are SQL, since the parsers of JPQL would slow every start. */
interface AgentRows extends CrudRepository<AgentRow, Integer> {

    @NativeQuery("select id from agent where name = :name and deleted_at is null")
    Optional<Integer> idOf(String name);

    @NativeQuery("select id from agent where name = :name and deleted_at is not null order by id desc")
    List<Integer> formerIdsOf(String name);

    /** The list ends early with the agent whose spec brings it to {@code bytes}. */
    @NativeQuery("""
            select *
            from (select *, sum(octet_length(spec)) over (order by name) - octet_length(spec) as bytes_before
                  from agent
                  where name > :after and deleted_at is null and id > 1 and name like any(cast(:patterns as text[]))
                  order by name
                  limit :limit) as page
            where bytes_before < :bytes
            order by name
            """)
    List<AgentRow> after(String after, String[] patterns, int limit, int bytes);

    @NativeQuery("select id from agent where hold is not null and throttled_until <= :now")
    List<Integer> withLapsedThrottle(Instant now);
}
