package dev.rouse.source;

import dev.rouse.agent.Agent;
import dev.rouse.cluster.NodeIdentity;
import dev.rouse.database.AdvisoryLocks;
import dev.rouse.database.Columns;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.paging.Listing;
import dev.rouse.paging.Page;
import dev.rouse.paging.Pages;
import dev.rouse.paging.Paging;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The columns that the tables of schedules and hooks have in common. */
@Repository
public class SourceStore {

    /** @param declared whether the rouse.yaml of a running node has it */
    record Stored(String spec, boolean declared) {}

    private static final String SELECT = """
            select *, octet_length(spec) as bytes,
                   exists(select from node where seat = any(declared_by) and lease_until > now()) as declared
            from %s as source
            """;

    // A node whose data folder does not last has a new seat at each start, so the list is cut.
    private static final String SAVE = """
            insert into %s as old (name, spec, declared_by) values (:name, :spec, :seats::uuid[])
            on conflict (name) do update
            set spec = excluded.spec,
                declared_by = case when :declared
                    then (excluded.declared_by || array_remove(old.declared_by, excluded.declared_by[1]))[1 : 64]
                    else '{}' end
            """;

    private final JdbcClient jdbc;
    private final Pages pages;
    private final AdvisoryLocks locks;
    private final RetryingTransactions transactions;
    private final UUID seat;

    SourceStore(
            JdbcClient jdbc, Pages pages, AdvisoryLocks locks, RetryingTransactions transactions, NodeIdentity node) {
        this.jdbc = jdbc;
        this.pages = pages;
        this.locks = locks;
        this.transactions = transactions;
        this.seat = node.id();
    }

    /** Changes to sources of one kind take turns, which keeps their number within its limit. */
    <T> T change(SourceKind kind, Supplier<T> work) {
        return transactions.inTransaction(() -> {
            locks.lock(kind.word() + "s");
            return work.get();
        });
    }

    <V> Optional<V> find(SourceKind kind, String name, RowMapper<V> mapper) {
        return jdbc.sql(SELECT.formatted(kind.word()) + "where name = ?")
                .param(name)
                .query(mapper)
                .optional();
    }

    Optional<Stored> lock(SourceKind kind, String name) {
        return jdbc.sql(SELECT.formatted(kind.word()) + "where name = ? for no key update")
                .param(name)
                .query((row, number) -> new Stored(row.getString("spec"), row.getBoolean("declared")))
                .optional();
    }

    <V> Page<V> list(SourceKind kind, Paging paging, RowMapper<V> mapper, Function<V, String> nameOf) {
        Listing listing = new Listing(List.of(kind.word()), "name").where("name > ?", paging.after(0, Agent::newName));
        return pages.read(SELECT, listing, paging, mapper, item -> Paging.cursorAt(nameOf.apply(item)));
    }

    int count(SourceKind kind) {
        return jdbc.sql("select count(*) from " + kind.word())
                .query(Integer.class)
                .single();
    }

    void save(SourceKind kind, String name, String spec, boolean declared) {
        jdbc.sql(SAVE.formatted(kind.word()))
                .param("name", name)
                .param("spec", spec)
                .param("seats", Columns.idArray(declared ? List.of(seat) : List.of()))
                .param("declared", declared)
                .update();
    }

    /** Makes every declaration this node's alone. */
    void adoptDeclarations(SourceKind kind) {
        jdbc.sql("update %s set declared_by = :seats::uuid[] where declared_by not in ('{}', :seats::uuid[])"
                        .formatted(kind.word()))
                .param("seats", Columns.idArray(List.of(seat)))
                .update();
    }

    /** Takes back what this node declared earlier and no longer does, and returns those names. */
    List<String> withdrawAllBut(SourceKind kind, Set<String> names) {
        return jdbc.sql("""
                        update %s set declared_by = array_remove(declared_by, :seat)
                        where :seat = any(declared_by) and name <> all(:names)
                        returning name
                        """.formatted(kind.word()))
                .param("seat", seat)
                .param("names", names.toArray(String[]::new))
                .query((row, number) -> row.getString("name"))
                .list();
    }

    int delete(SourceKind kind, String name) {
        return jdbc.sql("delete from %s where name = ?".formatted(kind.word()))
                .param(name)
                .update();
    }
}
