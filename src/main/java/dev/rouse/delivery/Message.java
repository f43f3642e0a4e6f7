package dev.rouse.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.database.Rows;
import dev.rouse.json.RawJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a trigger says. */
public record Message(
        String type,
        Priority priority,
        @Nullable String threadKey,
        @Nullable String subject,
        @Nullable String content,
        @Nullable RawJson payload) {

    public static final String DEFAULT_TYPE = "message";

    /** The sender's own words, which are no evidence of a failure when a recipient echoes them. */
    public List<String> texts() {
        return Stream.of(subject, content, RawJson.textOf(payload))
                .filter(Objects::nonNull)
                .toList();
    }

    /** The thread in which a coding CLI asks questions while it works on a delivery that has none. */
    public static String threadOfDelivery(UUID deliveryId) {
        return "delivery:" + deliveryId;
    }

    public Message inThread(@Nullable String otherKey) {
        return new Message(type, priority, otherKey, subject, content, payload);
    }

    /** Roughly the bytes that it takes. */
    int size() {
        return length(subject) + length(content) + length(RawJson.textOf(payload));
    }

    /** The first field in which the two differ. A client that re-sends a payload may order its keys anew. */
    public Optional<String> differenceFrom(Message other) {
        boolean samePayload = Objects.equals(payload, other.payload)
                || (payload != null && other.payload != null && payload.sameValueAs(other.payload));
        return Stream.of(
                        Map.entry("type", type.equals(other.type)),
                        Map.entry("priority", priority == other.priority),
                        Map.entry("thread_key", Objects.equals(threadKey, other.threadKey)),
                        Map.entry("subject", storedAlike(subject, other.subject)),
                        Map.entry("content", storedAlike(content, other.content)),
                        Map.entry("payload", samePayload))
                .filter(field -> !field.getValue())
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private static boolean storedAlike(@Nullable String one, @Nullable String other) {
        return (one == null || other == null)
                ? Objects.equals(one, other)
                : Arrays.equals(one.getBytes(UTF_8), other.getBytes(UTF_8));
    }

    private static int length(@Nullable String text) {
        return text == null ? 0 : text.length();
    }

    public static Message read(ResultSet row) throws SQLException {
        return new Message(
                row.getString("type"),
                Priority.ofRank(row.getInt("priority")),
                row.getString("thread_key"),
                Rows.utf8(row, "subject"),
                Rows.utf8(row, "content"),
                RawJson.ofStored(row.getString("payload")));
    }
}
