package dev.rouse.delivery;

import static java.util.Objects.requireNonNull;

import dev.rouse.access.Caller;
import dev.rouse.agent.hold.Via;
import dev.rouse.agent.policy.Policy;
import dev.rouse.database.Rows;
import dev.rouse.failure.Failure;
import dev.rouse.json.EnumNames;
import dev.rouse.json.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A delivery that has not ended, as it stood when it was read.
 *
 * @param reply its sender is sent the result
 * @param attempt the attempts counted in this round, a running one included
 * @param serial every start so far; an outcome applies only to the serial and state that it names
 * @param refunds the attempts that rate limits and quotas gave back in this round
 * @param byToken the running attempt reports with a token, and so needs no node
 * @param via how its latest attempt went
 * @param mergedInto the newest delivery of its merged call, which may be itself
 */
public record OpenDelivery(
        UUID id,
        UUID triggerId,
        int recipientId,
        int senderId,
        @Nullable String threadKey,
        @Nullable UUID workflowId,
        boolean reply,
        State state,
        Policy policy,
        int attempt,
        int serial,
        int round,
        int refunds,
        Instant dueAt,
        Instant expiresAt,
        @Nullable UUID nodeId,
        @Nullable String node,
        @Nullable Instant startedAt,
        boolean byToken,
        Via via,
        @Nullable UUID mergedInto,
        @Nullable Failure lastError) {

    public Instant attemptStart() {
        return requireNonNull(startedAt);
    }

    public Caller.AttemptId attemptId() {
        return new Caller.AttemptId(id, serial);
    }

    /** Whether its attempt is a merged call, whose outcome is also that of the earlier messages in it. */
    public boolean carriesOthers() {
        return state == State.RUNNING && id.equals(mergedInto);
    }

    public Instant deadline() {
        return attemptStart().plus(policy.timeout());
    }

    /** The row that a delivery became by starting as it was stored. Reading it back would slow every start. */
    public static OpenDelivery started(NewDelivery delivery, StartingNode node, Instant at) {
        Trigger trigger = delivery.trigger();
        return new OpenDelivery(
                delivery.id(),
                trigger.id(),
                delivery.recipient().id(),
                trigger.origin().senderId(),
                trigger.message().threadKey(),
                trigger.origin().workflowId(),
                trigger.options().reply(),
                State.RUNNING,
                delivery.policy(),
                1,
                delivery.serial() + 1,
                delivery.round(),
                0,
                delivery.dueAt(),
                delivery.expiresAt(),
                node.nodeId(),
                node.nodeName(),
                at,
                delivery.recipient().heartbeatTimeout(Via.TRANSPORT) != null,
                Via.TRANSPORT,
                null,
                null);
    }

    public static OpenDelivery read(ResultSet row) throws SQLException {
        return new OpenDelivery(
                Rows.id(row, "id"),
                Rows.id(row, "trigger_id"),
                row.getInt("recipient_id"),
                row.getInt("sender_id"),
                row.getString("thread_key"),
                row.getObject("workflow_id", UUID.class),
                row.getBoolean("reply"),
                EnumNames.parse(row.getString("state"), State.class),
                StoredPolicy.read(
                        row.getInt("max_attempts"),
                        row.getString("backoff"),
                        row.getLong("timeout_ms"),
                        row.getString("rerun")),
                row.getInt("attempt"),
                row.getInt("serial"),
                row.getInt("round"),
                row.getInt("refunds"),
                Rows.time(row, "due_at"),
                Rows.time(row, "expires_at"),
                row.getObject("node_id", UUID.class),
                row.getString("node"),
                Rows.timeIfPresent(row, "started_at"),
                row.getObject("heartbeat_ms") != null,
                row.getBoolean("fallback") ? Via.FALLBACK : Via.TRANSPORT,
                row.getObject("merged_into", UUID.class),
                Json.readIfPresent(row.getString("last_error"), Failure.class));
    }
}
