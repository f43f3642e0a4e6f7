package dev.rouse.delivery.api;

import static java.util.Objects.requireNonNull;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.agent.hold.Via;
import dev.rouse.cluster.Membership;
import dev.rouse.codingcli.Usage;
import dev.rouse.database.ConnectionPools;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Ids;
import dev.rouse.database.Rows;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.State;
import dev.rouse.delivery.admission.CallPlanner;
import dev.rouse.delivery.admission.TableAdmission;
import dev.rouse.failure.Category;
import dev.rouse.failure.Failure;
import dev.rouse.json.EnumNames;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.json.Times;
import dev.rouse.paging.Listing;
import dev.rouse.paging.Page;
import dev.rouse.paging.Pages;
import dev.rouse.paging.Paging;
import dev.rouse.problem.Problem;
import dev.rouse.web.ReplyMemory;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads deliveries for a caller, who sees only what it sent or received. */
@Repository
public class Deliveries {

    private static final String SELECT = """
            select d.*, t.*, coalesce(octet_length(d.result), 0) + coalesce(octet_length(t.subject), 0) as bytes,
                   d.state = 'queued' and thread_head(d.recipient_id, d.thread_key) <> d.id as follows
            from %s as d,
                lateral (select source_id, workflow_id, created_at, subject from trigger where id = d.trigger_id limit 1) as t
            """;
    // A trigger can have 1,000 results of 1 MiB each, so results past the byte budget are left out of the reply.
    private static final String BETWEEN = SELECT.formatted("""
            (select id, trigger_id, recipient_id, sender_id, thread_key, state, attempt, max_attempts, due_at,
                    expires_at, ended_at, last_error, read, merged_into, type,
                    case when fits then result end as result,
                    result_truncated or (result is not null and not fits) as result_truncated
             from (select *, sum(octet_length(result)) over (order by id) <= :budget as fits
                   from delivery
                   where id between :first and :last
                     and (:agent::integer is null or :agent::integer in (sender_id, recipient_id))) as sized)
            """) + "order by d.id";

    /** The ids of the deliveries whose trigger meets a condition. */
    static final String OF_TRIGGERS = """
            array(select found.id
                  from trigger, lateral (
                      select id from delivery where id between trigger.id and delivery_id(trigger.id, -1) offset 0) as found
                  where %s)
            """;

    private static final String ATTEMPTS = """
            select *
            from (select delivery_id, serial, attempt, started_at, at as ended_at, node, fallback, merged_into, error
                  from event where delivery_id = :id and started_at is not null
                  union all
                  select id, serial, attempt, started_at, null, node, fallback, nullif(merged_into, id), null
                  from open_delivery where id = :id and node is not null) as a
                left join attempt_session using (delivery_id, serial)
                left join attempt_usage using (delivery_id, serial)
                left join answer using (delivery_id, serial)
            order by serial
            """;

    public enum Order {
        NEWEST,
        OLDEST
    }

    private enum Detail {
        ALONE,
        IN_LIST,
        IN_TRIGGER
    }

    private final JdbcClient jdbc;
    private final ConnectionPools pools;
    private final Pages pages;
    private final ReplyMemory memory;
    private final Agents agents;
    private final TableAdmission admission;
    private final CallPlanner planner;
    private final Membership membership;
    private final DatabaseClock clock;

    Deliveries(
            JdbcClient jdbc,
            ConnectionPools pools,
            Pages pages,
            ReplyMemory memory,
            Agents agents,
            TableAdmission admission,
            CallPlanner planner,
            Membership membership,
            DatabaseClock clock) {
        this.jdbc = jdbc;
        this.pools = pools;
        this.pages = pages;
        this.memory = memory;
        this.agents = agents;
        this.admission = admission;
        this.planner = planner;
        this.membership = membership;
        this.clock = clock;
    }

    public DeliveryView get(Caller caller, String typedId) {
        UUID id = Ids.parse("delivery", typedId);
        memory.chargeRequest(jdbc.sql("select coalesce(sum(octet_length(result)), 0) from ended_delivery where id = ?")
                .param(id)
                .query(Long.class)
                .single());
        return between(caller, id, id, Integer.MAX_VALUE, Detail.ALONE).stream()
                .findFirst()
                .orElseThrow(() -> Problem.notFound("delivery", typedId));
    }

    /** Results beyond the first {@code resultBytes} are left out, and flagged as truncated. */
    public List<DeliveryView> ofTrigger(Caller caller, UUID triggerId, int resultBytes) {
        return between(caller, triggerId, Ids.lastDelivery(triggerId), resultBytes, Detail.IN_TRIGGER);
    }

    public Page<DeliveryView> list(Caller caller, DeliveryFilter filter, Order order, Paging paging) {
        return page(listing(caller, filter, order, paging.after(0, UUID::fromString)), paging);
    }

    Page<DeliveryView> page(Listing listing, Paging paging) {
        return pages.read(SELECT, listing, paging, mapper(Detail.IN_LIST), delivery -> Paging.cursorAt(delivery.id()));
    }

    /** Soonest first. */
    public Page<DeliveryView> pendingRetries(
            Caller caller, @Nullable String to, @Nullable String from, @Nullable Category category, Paging paging) {
        caller.requireAdmin();
        Listing listing = listing(
                        caller, new DeliveryFilter(State.RETRYING, to, from, category, null, null, null), "due_at, id")
                .whereIndexed("state = 'retrying'")
                .where("(due_at, id) > (?, ?)", paging.after(0, Times::parse), paging.after(1, UUID::fromString));
        return pages.read(
                SELECT,
                listing,
                paging,
                mapper(Detail.IN_LIST),
                delivery -> Paging.cursorAt(requireNonNull(delivery.nextAttemptAt()), delivery.id()));
    }

    Listing listing(Caller caller, DeliveryFilter filter, Order order, @Nullable UUID after) {
        return listing(caller, filter, order == Order.OLDEST ? "id" : "id desc")
                .where(order == Order.OLDEST ? "id > ?" : "id < ?", after);
    }

    Listing listing(Caller caller, DeliveryFilter filter, String order) {
        List<Integer> to = filter.to() == null ? null : agents.everNamed(filter.to());
        List<Integer> from = filter.from() == null ? null : agents.everNamed(filter.from());
        boolean usualType = Message.DEFAULT_TYPE.equals(filter.type());
        State state = filter.state();
        // Only these states are in the index ended_delivery_undelivered.
        boolean undelivered = state != null && !state.isOpen() && state != State.DELIVERED;
        return new Listing(filter.sources(), order)
                .whereAgent("recipient_id", to)
                .whereEither("recipient_id", "sender_id", caller.scopeBeside(to, from))
                .whereAgent("sender_id", from)
                .where("state = ?", undelivered ? null : EnumNames.ofNullable(state))
                .whereIndexed("state = ?", undelivered ? EnumNames.ofNullable(state) : null)
                .whereIndexed("category = ?", EnumNames.ofNullable(filter.category()))
                .whereIndexed("thread_key = ?", filter.threadKey())
                .whereIndexed("id = any(%s)".formatted(OF_TRIGGERS.formatted("source_id = ?")), filter.sourceId())
                .where("type = ?", usualType ? filter.type() : null)
                .whereIndexed("type = ? and type <> 'message'", usualType ? null : filter.type())
                .where("id >= ?", Ids.floor(filter.since()))
                .where("id < ?", Ids.floor(filter.until()));
    }

    private List<DeliveryView> between(Caller caller, UUID first, UUID last, int resultBytes, Detail detail) {
        return pools.lookUp(() -> jdbc.sql(BETWEEN)
                .param("first", first)
                .param("last", last)
                .param("budget", resultBytes)
                .param("agent", caller.isAdmin() ? null : caller.agentId())
                .query(mapper(detail))
                .list());
    }

    private List<DeliveryView.Attempt> attemptsOf(UUID id) {
        return jdbc.sql(ATTEMPTS)
                .param("id", id)
                .query((row, number) -> new DeliveryView.Attempt(
                        row.getInt("attempt"),
                        Rows.time(row, "started_at"),
                        Rows.timeIfPresent(row, "ended_at"),
                        row.getString("node"),
                        row.getBoolean("fallback") ? Via.FALLBACK : null,
                        row.getObject("merged_into", UUID.class),
                        row.getString("session_id"),
                        row.getArray("denied_tools") == null ? null : Rows.list(row, "denied_tools", String.class),
                        row.getString("answered_by"),
                        usageIn(row),
                        Json.readIfPresent(row.getString("error"), Failure.class)))
                .list();
    }

    private static @Nullable Usage usageIn(ResultSet row) throws SQLException {
        var usage = new Usage(
                row.getObject("input_tokens", Long.class),
                row.getObject("output_tokens", Long.class),
                row.getBigDecimal("cost_usd"));
        return usage.equals(new Usage(null, null, null)) ? null : usage;
    }

    private RowMapper<DeliveryView> mapper(Detail detail) {
        var reasons = new WaitReasons(admission, planner, membership.view(), clock.instant());
        return (row, number) -> {
            UUID id = Rows.id(row, "id");
            UUID triggerId = Rows.id(row, "trigger_id");
            Agent recipient = agents.get(row.getInt("recipient_id"));
            State state = EnumNames.parse(row.getString("state"), State.class);
            Instant dueAt = state == State.RUNNING ? null : Rows.timeIfPresent(row, "due_at");
            return new DeliveryView(
                    id,
                    triggerId,
                    DeliveryView.key(triggerId, row.getString("source_id"), recipient.name()),
                    agents.nameOf(row.getInt("sender_id")),
                    recipient.name(),
                    detail == Detail.IN_TRIGGER
                            ? null
                            : new DeliveryView.Heading(
                                    row.getString("source_id"), row.getString("type"), Rows.utf8(row, "subject")),
                    state,
                    row.getInt("attempt"),
                    row.getInt("max_attempts"),
                    dueAt,
                    dueAt == null
                            ? null
                            : reasons.of(id, recipient, row.getString("thread_key"), dueAt, row.getBoolean("follows")),
                    row.getObject("merged_into", UUID.class),
                    Json.readIfPresent(row.getString("last_error"), Failure.class),
                    RawJson.ofStored(row.getString("result")),
                    row.getBoolean("result_truncated"),
                    row.getBoolean("read"),
                    row.getString("thread_key"),
                    row.getObject("workflow_id", UUID.class),
                    Rows.time(row, "created_at"),
                    Rows.timeIfPresent(row, "expires_at"),
                    Rows.timeIfPresent(row, "ended_at"),
                    detail == Detail.ALONE ? attemptsOf(id) : null);
        };
    }
}
