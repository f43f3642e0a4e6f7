package dev.rouse.delivery;

import dev.rouse.database.Ids;
import dev.rouse.database.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/** One message from a sender, stored once however many it goes to. */
public record Trigger(UUID id, Instant createdAt, Origin origin, Message message, DeliveryOptions options, int size) {

    public static Trigger mint(Origin origin, Message message, DeliveryOptions options, Instant now) {
        return of(Ids.next(now), origin, message, options, now);
    }

    public static Trigger of(UUID id, Origin origin, Message message, DeliveryOptions options, Instant createdAt) {
        return new Trigger(id, createdAt, origin, message, options, message.size());
    }

    /** The first field that keeps another from being a repeat of this one. */
    public Optional<String> differenceFrom(Trigger other) {
        if (!origin.trace().hasSameHookAs(other.origin.trace())) {
            return Optional.of("the hook that sent it");
        }
        if (options.reply() != other.options.reply()) {
            return Optional.of("reply");
        }
        return Objects.equals(options.topic(), other.options.topic())
                ? message.differenceFrom(other.message)
                : Optional.of("topic");
    }

    /** Reads a row of the trigger table. */
    public static Trigger read(ResultSet row, String idColumn) throws SQLException {
        var origin = new Origin(
                row.getInt("sender_id"),
                row.getString("source_id"),
                Lineage.read(row),
                new TraceContext(row.getString("traceparent"), row.getString("tracestate")),
                row.getObject("workflow_id", UUID.class));
        return new Trigger(
                Rows.id(row, idColumn),
                Rows.time(row, "created_at"),
                origin,
                Message.read(row),
                DeliveryOptions.ofStored(row.getString("terms")),
                row.getInt("size"));
    }
}
