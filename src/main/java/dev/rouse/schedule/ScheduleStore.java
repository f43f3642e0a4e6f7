package dev.rouse.schedule;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rouse.database.Columns;
import dev.rouse.database.Rows;
import dev.rouse.json.Json;
import dev.rouse.problem.Problem;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.core.JacksonException;

/** The state of schedules. Whoever changes it holds the row's lock, so a tick is one node's alone. */
@Repository
class ScheduleStore {

    private static final Logger log = LoggerFactory.getLogger(ScheduleStore.class);

    private static final String LOCK_DUE = """
            select *
            from (select *, sum(octet_length(spec)) over (order by next_at rows unbounded preceding) as bytes
                  from (select * from schedule
                        where not paused and next_at <= :now and name <> all(:unreadable)
                        order by next_at
                        limit :limit
                        for no key update skip locked) as due) as counted
            where bytes <= 1 << 20
            """;

    // One subscriber that is down must not keep a topic from the others, so that run is open until any is done with it.
    private static final String OPEN = """
            select run.name
            from unnest(:name, :trigger_id::uuid[], :workflow_id::uuid[]) as run(name, trigger_id, workflow_id)
            where exists(select from open_delivery
                         where id between run.trigger_id and delivery_id(run.trigger_id, -1) offset 0)
                  and not (exists(select from ended_delivery
                                  where id between run.trigger_id and delivery_id(run.trigger_id, -1)
                                    and state <> 'stored' offset 0)
                           and (select terms::json ->> 'topic' is not null from trigger where id = run.trigger_id))
               or (select ended_at is null from workflow where id = run.workflow_id)
            """;

    private static final String UPDATE = """
            update schedule
            set paused = changed.paused, next_at = from_micros(changed.next_at), last_run = changed.last_run,
                last_error = changed.last_error
            from unnest(:name, :paused, :next_at, :last_run, :last_error)
                as changed(name, paused, next_at, last_run, last_error)
            where schedule.name = changed.name
            """;

    /** Schedules that a newer node stored, or in a zone that this JVM lacks. They are left to other nodes for a while. */
    private final Set<String> unreadable = Collections.newSetFromMap(Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofMinutes(1))
            .<String, Boolean>build()
            .asMap());

    private final JdbcClient jdbc;

    ScheduleStore(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** The longest overdue first, without those that another node is at. */
    List<Schedule> lockDue(Instant now, int limit) {
        List<Schedule> due = new ArrayList<>();
        jdbc.sql(LOCK_DUE)
                .param("now", now.atOffset(ZoneOffset.UTC))
                .param("unreadable", unreadable.toArray(String[]::new))
                .param("limit", limit)
                .query(row -> {
                    try {
                        ScheduleSpec spec = Json.readWithoutFallbacks(row.getString("spec"), ScheduleSpec.class);
                        spec.timing();
                        due.add(Schedule.read(row, spec));
                    } catch (JacksonException | Problem e) {
                        unreadable.add(row.getString("name"));
                        log.error("This node cannot read the schedule {}: {}", row.getString("name"), e.getMessage());
                    }
                });
        return due;
    }

    Optional<Schedule> lock(String name) {
        return jdbc.sql("select * from schedule where name = ? for no key update")
                .param(name)
                .query((row, number) -> Schedule.read(row, Json.read(row.getString("spec"), ScheduleSpec.class)))
                .optional();
    }

    Optional<Instant> earliestTick() {
        return jdbc.sql(
                        "select next_at from schedule where not paused and name <> all(:unreadable) order by next_at limit 1")
                .param("unreadable", unreadable.toArray(String[]::new))
                .query((row, number) -> Rows.time(row, "next_at"))
                .optional();
    }

    /** The names of those whose last run has an open delivery, or is a workflow that still runs. */
    Set<String> withOpenRun(List<Schedule> schedules) {
        var columns = new Columns<>(schedules.stream()
                        .filter(schedule -> schedule.last() != null)
                        .toList())
                .text("name", Schedule::name)
                .ids("trigger_id", schedule -> requireNonNull(schedule.last()).triggerId())
                .ids("workflow_id", schedule -> requireNonNull(schedule.last()).workflowId());
        return Set.copyOf(jdbc.sql(OPEN)
                .params(columns.arrays())
                .query((row, number) -> row.getString("name"))
                .list());
    }

    /** Gives a new row its first tick. */
    void begin(String name, Instant firstTick) {
        jdbc.sql("update schedule set next_at = ? where name = ?")
                .params(firstTick.atOffset(ZoneOffset.UTC), name)
                .update();
    }

    void update(List<Schedule> schedules) {
        var columns = new Columns<>(schedules)
                .text("name", Schedule::name)
                .flags("paused", Schedule::paused)
                .times("next_at", Schedule::nextAt)
                .text("last_run", schedule -> Json.writeIfPresent(schedule.last()))
                .text("last_error", schedule -> Json.writeIfPresent(schedule.lastError()));
        jdbc.sql(UPDATE).params(columns.arrays()).update();
    }
}
