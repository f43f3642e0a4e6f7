package dev.rouse.agent;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.CrudRepository;

interface AgentRows extends CrudRepository<AgentRow, Integer> {

    List<AgentRow> findByIdIn(Collection<Integer> ids);

    @Query("select id from AgentRow where name = :name and deletedAt is null")
    Optional<Integer> idOf(String name);

    @Query("select id from AgentRow where name = :name and deletedAt is not null order by id desc")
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

    @Query("select id from AgentRow where hold is not null and throttledUntil <= :now")
    List<Integer> withLapsedThrottle(Instant now);
}
