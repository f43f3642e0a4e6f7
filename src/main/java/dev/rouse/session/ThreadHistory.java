package dev.rouse.session;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.command.History;
import dev.rouse.database.Ids;
import dev.rouse.database.Rows;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.failure.Failure;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads a thread's past for one agent: only what it sent or received, and only the deliveries that it may see. */
@Repository
class ThreadHistory {

    private static final int MOST_MESSAGES = 50;

    private static final int MOST_CHARACTERS = 64 * 1024;
    private static final int PART_LENGTH = 8 * 1024;
    private static final String CUT = " (...)";
    /** The inside of a JSON string, up to its closing quote or to an escape that is cut. */
    private static final Pattern WHOLE_CHARACTERS = Pattern.compile("(?:[^\"\\\\]++|\\\\u\\p{XDigit}{4}|\\\\[^u])*+");

    // The limits keep a thread that is full of others' messages, or of waiting ones, from slowing every start.
    private static final String LATEST = """
            select t.id
            from ((select id, sender_id, created_at from trigger
                   where thread_key = :thread and id < :trigger order by id desc limit 1000)
                  union all
                  (select id, sender_id, created_at from trigger
                   where thread_key = :thread and id > :trigger order by id limit 1000)) as t
            where coalesce(
                    (select coalesce(ended_at, '-infinity') from delivery where id = delivery_id(t.id, :agent) limit 1),
                    case when t.sender_id = :agent then t.created_at end) > :after::timestamptz
            order by t.id desc
            limit :most
            """;

    private static final String SENT = """
            select id from (select id, sender_id from trigger
                            where thread_key = :thread and id >= :since order by id desc limit 1000) as t
            where sender_id = :agent
            limit :most
            """;

    // A reply's payload repeats its content.
    private static final String MESSAGE = """
            select (select name from agent where id = sender_id) as sender, subject, substring(content for :length) as content,
                   octet_length(content) > :length as content_cut,
                   case when type <> 'trigger_reply' or content is null then left(payload, :length + 1) end as payload
            from trigger where id = :trigger
            """;

    private static final String HANDLINGS = """
            select (select name from agent where id = recipient_id) as recipient, state, last_error,
                   case when merged_into is null then left(result, :length + 1) end as result
            from delivery
            where id between :trigger and delivery_id(:trigger, -1) and :agent in (sender_id, recipient_id)
            order by id
            limit 5
            """;

    private final JdbcClient jdbc;

    ThreadHistory(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** What the recipient has sent in this delivery's thread, or received and is done with. Newest first. */
    List<UUID> latest(OpenDelivery delivery, @Nullable Instant after) {
        return inThread(LATEST, delivery)
                .param("trigger", delivery.triggerId())
                .param("after", Objects.toString(after, "-infinity"))
                .param("most", MOST_MESSAGES + 1)
                .query((row, number) -> Rows.id(row, "id"))
                .list();
    }

    /** What the recipient has sent in this delivery's thread since the attempt began. */
    List<UUID> sentDuring(OpenDelivery delivery) {
        return inThread(SENT, delivery)
                .param("since", Ids.floor(delivery.attemptStart()))
                .param("most", MOST_MESSAGES + 1)
                .query((row, number) -> Rows.id(row, "id"))
                .list();
    }

    /** As many of these triggers, which are newest first, as a prompt has room for. */
    History read(int agentId, List<UUID> triggerIds) {
        var entries = new ArrayDeque<History.Entry>();
        int characters = 0;
        for (UUID id : triggerIds) {
            History.Entry entry = entry(agentId, id);
            characters += entry == null ? 0 : length(entry);
            if (entries.size() == MOST_MESSAGES || (characters > MOST_CHARACTERS && !entries.isEmpty())) {
                return new History(List.copyOf(entries), true);
            }
            if (entry != null) {
                entries.addFirst(entry);
            }
        }
        return new History(List.copyOf(entries), false);
    }

    private JdbcClient.StatementSpec inThread(String sql, OpenDelivery delivery) {
        return jdbc.sql(sql)
                .param("thread", SessionStore.Key.of(delivery).scope())
                .param("agent", delivery.recipientId());
    }

    /** Null if retention has just deleted it. */
    private History.@Nullable Entry entry(int agentId, UUID triggerId) {
        Map<String, Object> parameters = Map.of("trigger", triggerId, "agent", agentId, "length", PART_LENGTH);
        List<History.Handling> handlings = jdbc.sql(HANDLINGS)
                .params(parameters)
                .query((row, number) -> handling(row))
                .list();
        return jdbc.sql(MESSAGE)
                .params(parameters)
                .query((row, number) -> new History.Entry(
                        row.getString("sender"),
                        requireNonNullElse(Rows.utf8(row, "subject"), ""),
                        requireNonNullElse(Rows.utf8(row, "content"), "") + (row.getBoolean("content_cut") ? CUT : ""),
                        marked(row.getString("payload")),
                        handlings))
                .optional()
                .orElse(null);
    }

    private static History.Handling handling(ResultSet row) throws SQLException {
        String state = row.getString("state");
        Failure error = state.equals("failed") ? Json.readIfPresent(row.getString("last_error"), Failure.class) : null;
        return new History.Handling(
                row.getString("recipient"), state, error != null ? error.message() : result(row.getString("result")));
    }

    /** The text of a result that is a string, even if only its start was read. */
    private static String result(@Nullable String json) {
        if (json == null || !json.startsWith("\"")) {
            return marked(json);
        }
        Matcher whole = WHOLE_CHARACTERS.matcher(json).region(1, json.length());
        String inside = whole.lookingAt() ? whole.group() : "";
        return new RawJson('"' + inside + '"').plainText() + (json.startsWith("\"", inside.length() + 1) ? "" : CUT);
    }

    private static String marked(@Nullable String start) {
        return start == null ? "" : start.length() > PART_LENGTH ? start + CUT : start;
    }

    private static int length(History.Entry entry) {
        return entry.subject().length()
                + entry.content().length()
                + entry.payload().length()
                + entry.handlings().stream()
                        .mapToInt(handling -> handling.outcome().length())
                        .sum();
    }
}
