package dev.rouse.trigger;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.texts;
import static dev.rouse.testing.Recipient.ok;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rouse.database.AdvisoryLocks;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.database.Signals;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.SqlSender;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import dev.rouse.testing.WithSender;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** On two nodes in a schema of their own, called by a role that has only the manual's grants. */
class SqlSendTest extends WithSender {

    private static final TestDatabase DATABASE = TestDatabase.create();
    private static final TestDatabase SCHEMA = DATABASE.with("currentSchema=rouse_data");

    @AutoClose
    private static final TestRouse NODE = TestRouse.start(SCHEMA, "");

    @AutoClose
    private static final TestRouse OTHER_NODE = TestRouse.start(SCHEMA, "");

    private static final TestDatabase APPLICATION = SqlSender.withDocumentedGrants(DATABASE);

    private final Recipient recipient = recipient(ok());
    private final String mailer = admin.newAgent(recipient.agent());

    SqlSendTest() {
        super(NODE);
    }

    @Test
    void itIsSentIfAndOnlyIfTheCallerCommits() throws SQLException {
        String id;
        try (var sql = new SqlSender(APPLICATION)) {
            sql.send(message("'content': 'rolled back'"));
            sql.connection().rollback();
            var savepoint = sql.connection().setSavepoint();
            sql.send(message("'content': 'undone'"));
            sql.connection().rollback(savepoint);
            id = sql.send(message("'content': 'kept \\u0000 😀'", "'payload': {'z': 1.10, 'a': 1e400}"));
            sql.connection().commit();
            sql.send(message("'content': 'cut off'"));
        }

        Recipient.Received call = recipient.awaitCalls(1).get(0);

        assertThat(text(call.json(), "/trigger_id")).isEqualTo(id);
        assertThat(text(call.json(), "/from")).isEqualTo(sender);
        assertThat(text(call.json(), "/content")).isEqualTo("kept \0 😀");
        assertThat(call.body()).contains(json("{'z':1.10,'a':1e400}"));
        assertThat(text(api.get("triggers/" + id + "?wait=30s").expect(200), "/deliveries/0/state"))
                .isEqualTo("delivered");
        assertThat(api.items("deliveries")).hasSize(1);
    }

    @Test
    void aCommitWakesTheNodes() throws SQLException {
        Set<TestRouse> woken = ConcurrentHashMap.newKeySet();
        Stream.of(NODE, OTHER_NODE)
                .forEach(node -> node.bean(Signals.class).on(Signals.Kind.SQL_SEND, nobody -> woken.add(node)));

        commit(message());

        Eventually.await().until(() -> woken.size() == 2);
    }

    @Test
    void aThreadKeepsTheOrderOfCallsAndOfCommits() throws SQLException {
        try (var sql = new SqlSender(APPLICATION)) {
            for (int i = 0; i < 120; i++) {
                sql.send(message("'thread_key': 't'", "'content': '" + i + "'"));
                if (i < 40 || i % 20 == 19) {
                    sql.connection().commit();
                }
            }
        }

        assertThat(recipient.awaitCalls(120))
                .map(call -> call.json().path("content").asInt())
                .containsExactlyElementsOf(IntStream.range(0, 120).boxed().toList());
    }

    @Test
    void anOpenTransactionHoldsNothingBackAndIsSentWhenItCommits() throws SQLException {
        String other = admin.newAgent("{}");
        try (var slow = new SqlSender(APPLICATION)) {
            slow.send(message("'thread_key': 't'", "'source_id': 'slow'", "'content': 'slow'"));
            slow.send(trigger(other));

            commit(message("'thread_key': 't'", "'content': 'quick'"));
            recipient.awaitCalls(1);
            sendAndAwait("delivered", mailer, "'thread_key': 't'", "'content': 'rest'");
            admin.call("PATCH", "agents/" + mailer, json("{'concurrency': 2}")).expect(200);
            admin.delete("agents/" + other).expect(204);
            Eventually.await().until(() -> api.items("activity").size() == 2);
            slow.connection().commit();
        }

        assertThat(recipient.awaitCalls(3))
                .map(call -> text(call.json(), "/content"))
                .containsExactly("quick", "rest", "slow");
    }

    @Test
    void aRepeatedSourceIdRunsOnceAndReturnsTheFirstId() throws SQLException {
        String once = message("'source_id': 'once'");
        String overRest =
                text(api.post("triggers", message("'source_id': 'rest'")).expect(202), "/id");

        List<String> ids = commit(once, once, message("'source_id': 'rest'"));
        recipient.awaitCalls(2);
        List<String> later = commit(once, message("'content': 'last'"));

        recipient.awaitCalls(3);
        assertThat(ids).containsExactly(later.get(0), later.get(0), overRest);
        assertThat(texts(api.items("deliveries"), "/trigger_id"))
                .containsExactlyInAnyOrder(ids.get(0), overRest, later.get(1));
        assertThat(notices()).isEmpty();
    }

    @Test
    void twoOpenTransactionsWithOneSourceIdSendOnce() throws SQLException {
        try (var first = new SqlSender(APPLICATION)) {
            first.send(message("'source_id': 'both'"));
            commit(message("'source_id': 'both'"));
            first.connection().commit();
        }
        commit(message("'content': 'last'"));

        Eventually.await()
                .until(() ->
                        recipient.calls().stream().anyMatch(call -> call.body().contains("\"last\"")));
        assertThat(api.items("deliveries")).hasSize(2);
    }

    @Test
    void whatRestTakesIsNotRefusedInTheCall() throws SQLException {
        commit(message(
                "'content': 'cut \\ud83d and \\ude00'",
                "'thread_key': 'Grüße \\ud83d\\ude00'",
                "'subject': 7",
                "'ttl': 'PT1H'",
                "'timeout': '5 s'",
                "'wake': true",
                "'type': null",
                "'retry': {'max_attempts': 1}"));

        assertThat(text(recipient.awaitCalls(1).get(0).json(), "/thread_key")).isEqualTo("Grüße 😀");
    }

    @Test
    void serializableCallersDoNotAbortOneAnother() throws SQLException {
        try (var first = new SqlSender(APPLICATION);
                var second = new SqlSender(APPLICATION)) {
            for (SqlSender sql : List.of(first, second)) {
                sql.connection().setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
                sql.send(message("'source_id': '" + Scratch.name("order") + "'"));
            }
            first.connection().commit();
            second.connection().commit();
        }

        assertThat(recipient.awaitCalls(2)).hasSize(2);
    }

    @Test
    void itPublishesToATopic() throws SQLException {
        admin.newAgent(recipient.agent("'subscribes': ['order.*']"));

        commit(json("{'topic': 'unheard'}"), json("{'topic': 'order.placed', 'to': null, 'priority': 'HIGH'}"));

        assertThat(text(recipient.awaitCalls(1).get(0).json(), "/from")).isEqualTo("admin");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                                                  | must be one JSON object
            []                                    | must be one JSON object
            {}                                    | to: give either this or a topic
            {'to': 'admin', 'topic': 'a'}         | to: give either this or a topic
            {'to': []}                            | to: needs at least one recipient
            {'to': ['Admin', 'nobody']}           | to: there is no agent
            {'to': 'system'}                      | to: there is no agent
            {'to': 'admin', 'from': 'system'}     | from: there is no agent
            {'to': 'admin', 'contnet': 'a'}       | contnet: is not a known field
            {'to': 'admin', 'priority': 'asap'}   | priority: must be one of
            {'to': 'admin', 'content': {'a': 1}}  | content: must be text
            {'to': 'admin', 'delay': 30}          | delay: must be a duration with a unit
            {'to': 'admin', 'thread_key': ''}     | thread_key: must be 1 to 200
            {'topic': 'Order placed'}             | topic: must be 1 to 200
            """)
    void whatCanBeCheckedAtOnceRaisesAnError(String body, String cause) {
        assertThatThrownBy(() -> commit(body == null ? null : json(body)))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        error -> assertThat(error.getSQLState()).isEqualTo("22023"))
                .hasMessageContaining(cause);
    }

    @Test
    void itTakesTheFieldsAndTheSizeThatRestTakes() {
        String misspelt = json("{'to': 'admin', 'unknown': 1}");
        String large = message("'content': '" + "x".repeat(1 << 20) + "'");

        assertThatThrownBy(() -> commit(misspelt))
                .hasMessageContaining(text(api.post("triggers", misspelt).expect(400), "/detail") + "\n");
        api.post("triggers", large).expect(413);
        assertThatThrownBy(() -> commit(large)).hasMessageContaining("over the limit of 1 MiB");
    }

    @Test
    void whatIsFoundLaterIsOneNoticeAndHoldsNoOtherBack() throws SQLException {
        String badTtl = message("'ttl': '400d'");
        List<String> ids = commit(
                message("'source_id': 'a'", "'thread_key': 't'", "'content': '1'"),
                badTtl,
                message("'source_id': 'a'", "'content': 'changed'"),
                message("'payload': " + "[".repeat(100) + "]".repeat(100)),
                message("'delay': '1s'", "'not_before': '2027-01-01T00:00:00Z'"),
                message("'thread_key': 't'", "'content': '2'"));

        assertThat(recipient.awaitCalls(2))
                .map(call -> text(call.json(), "/content"))
                .containsExactly("1", "2");
        List<JsonNode> notices = Eventually.await().until(this::notices, found -> found.size() >= 4);
        assertThat(texts(notices, "/type")).containsOnly("send_failed");
        assertThat(texts(notices, "/payload/error_code"))
                .containsExactlyInAnyOrder("invalid_request", "source_id_reused", "limit_exceeded", "limit_exceeded");
        assertThat(notices).anySatisfy(notice -> {
            assertThat(text(notice, "/payload/trigger_id")).isEqualTo(ids.get(1));
            assertThat(text(notice, "/payload/body")).isEqualTo(badTtl);
            assertThat(text(notice, "/content")).contains("ttl: must be at most");
        });
    }

    @Test
    void theAdminHearsOfASenderThatWasDeletedBeforeTheCommit() throws SQLException {
        String leaving = admin.newAgent("{}");
        try (var sql = new SqlSender(APPLICATION)) {
            String id = sql.send(trigger(mailer, "'from': '" + leaving + "'"));
            admin.delete("agents/" + leaving).expect(204);
            sql.connection().commit();

            Eventually.await()
                    .until(() -> texts(unread("admin"), "/payload/trigger_id").contains(id));
        }
    }

    @Test
    void theGrantsOpenNothingElseAndNoOtherRoleHasThem() throws SQLException {
        TestDatabase stranger = SqlSender.newRole(DATABASE);
        DATABASE.jdbc()
                .sql("grant usage on schema rouse_data to " + stranger.username())
                .update();

        try (var sql = new SqlSender(stranger)) {
            assertThatThrownBy(() -> sql.send(message())).hasMessageContaining("permission denied for function");
        }
        assertThat(DATABASE.jdbc()
                        .sql("""
                                select relname from pg_class
                                where relnamespace = 'rouse_data'::regnamespace and relkind in ('r', 'v')
                                  and has_table_privilege(?, oid, 'select, insert, update, delete')
                                union all
                                select proname from pg_proc
                                where pronamespace = 'rouse_data'::regnamespace and prosecdef and proname <> 'rouse_send'
                                """)
                        .param(APPLICATION.username())
                        .query(String.class)
                        .list())
                .isEmpty();
    }

    @Test
    void theCallersOwnTablesOfTheSameNamesAreLeftAlone() throws SQLException {
        try (var sql = new SqlSender(APPLICATION);
                var statement = sql.connection().createStatement()) {
            statement.execute(
                    "create temporary table agent (); create temporary table sql_send (); set search_path = pg_temp");
            sql.send(message());
            sql.connection().commit();
        }

        assertThat(recipient.awaitCalls(1)).hasSize(1);
    }

    @Test
    void aStartClosesTheFunctionAgainAfterADumpWithoutPrivileges() {
        SCHEMA.jdbc().sql("grant execute on function rouse_send to public").update();

        var unused = new SqlSendTable(
                NODE.bean(JdbcClient.class), NODE.bean(AdvisoryLocks.class), NODE.bean(RetryingTransactions.class));

        assertThat(SCHEMA.jdbc()
                        .sql("select has_function_privilege('public', 'rouse_send(json)', 'execute')")
                        .query(Boolean.class)
                        .single())
                .isFalse();
    }

    private String message(String... fields) {
        return trigger(
                mailer,
                Stream.concat(Stream.of("'from': '" + sender + "'"), Stream.of(fields))
                        .toArray(String[]::new));
    }

    /** Sends these in one transaction, and returns their ids. */
    private static List<String> commit(String... bodies) throws SQLException {
        try (var sql = new SqlSender(APPLICATION)) {
            List<String> ids = new ArrayList<>();
            for (String body : bodies) {
                ids.add(sql.send(body));
            }
            sql.connection().commit();
            return ids;
        }
    }
}
