package dev.rouse.database;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.assertProblem;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rouse.faults.Proxy;
import dev.rouse.testing.Api;
import dev.rouse.testing.PgBouncer;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PgBouncerIT {

    private final TestDatabase database = TestDatabase.create();

    @Test
    void transactionModeStopsTheStartAndNothingIsLeftInItsSessions() {
        try (var pooler = PgBouncer.inTransactionMode(database, "default_pool_size = 1");
                var rouse = RouseJar.launch(
                        Scratch.folder(), Scratch.freePort(), pooler.database().arguments())) {

            assertThat(rouse.awaitRefusal()).contains("pool_mode = session");
            assertThat(pooler.database().jdbc().sql("""
                            select name from pg_settings where source = 'session' and setting <> reset_val
                                                           and name not in ('application_name', 'TimeZone')
                            union all select name from pg_prepared_statements
                            union all select pg_listening_channels()
                            union all select locktype from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()
                            union all select tablename from pg_tables where schemaname = 'public'
                            """).query(String.class).list())
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "5, 0", "2, 1", "3, 1", "5, 1"})
    void sharedSessionsAreFoundHoweverThePoolerHandsThemOut(int sessions, int roundRobin) throws SQLException {
        try (var pooler = PgBouncer.inTransactionMode(database, "server_round_robin = " + roundRobin)) {
            List<Connection> others = new ArrayList<>();
            while (others.size() < sessions) {
                others.add(pooler.database().connect());
                execute(others.get(others.size() - 1), "begin");
            }
            for (Connection other : others) {
                execute(other, "commit");
                other.close();
            }

            assertThatThrownBy(() -> SessionChecks.open(pooler.database()::connect))
                    .hasMessageContaining("shares sessions");
        }
    }

    @Test
    void aCommitCommitsThoughAnotherClientHasTakenTheDriversNameForIt() throws SQLException {
        database.jdbc().sql("create table saved (number int)").update();
        try (var pooler = PgBouncer.inTransactionMode(database, "default_pool_size = 1");
                var other = pooler.database().connect();
                var connection = VerifiedCommits.on(pooler.database().connect())) {
            connection.setAutoCommit(false);
            execute(connection, "insert into saved values (1)");
            connection.commit();
            execute(other, "deallocate all; prepare \"S_1\" as select 1");

            execute(connection, "insert into saved values (2)");
            connection.commit();

            assertThat(database.jdbc().sql("table saved").query(Integer.class).list())
                    .containsExactly(1, 2);
        }
    }

    @Test
    void sessionModeWorksAndASwitchToTransactionModeLosesNoAcceptedTrigger() {
        try (var pooler = PgBouncer.inSessionMode(database, "default_pool_size = 32");
                var recipient = new Recipient(Recipient.ok());
                var rouse = RouseJar.start(Scratch.folder(), pooler.database().arguments())) {
            Api admin = rouse.admin();
            String trigger = json("{'to': '%s'}", admin.newAgent(recipient.agent()));
            Set<String> accepted = ConcurrentHashMap.newKeySet();
            var sending = new AtomicBoolean(true);
            Runnable sender = () -> {
                while (sending.get()) {
                    Api.Reply reply = admin.post("triggers", trigger);
                    if (reply.status() == 202) {
                        accepted.add(text(reply.json(), "/id"));
                    }
                }
            };
            List<CompletableFuture<Void>> senders = Stream.generate(
                            () -> CompletableFuture.runAsync(sender, task -> new Thread(task).start()))
                    .limit(8)
                    .toList();
            try {
                recipient.awaitCalls(200);
                pooler.switchTo("transaction");
                await().untilAsserted(() -> assertProblem(
                        admin.post("triggers", trigger), 503, "database_unavailable", "pool_mode = transaction"));
                rouse.awaitProbe("readiness", 503);
            } finally {
                sending.set(false);
            }
            senders.forEach(CompletableFuture::join);

            assertThat(database.jdbc()
                            .sql("select id from trigger")
                            .query(String.class)
                            .set())
                    .containsAll(accepted);
            pooler.switchTo("session");
            rouse.awaitProbe("readiness", 200);
            await().untilAsserted(() -> admin.send(trigger));
        }
    }

    /** PgBouncer goes on with an error message, whose first bytes the driver takes for a field of over 1 GB. */
    @ParameterizedTest
    @ValueSource(strings = {"disable", "require"})
    void dispatchGoesOnAfterAReplyBreaksOffInsideARow(String sslMode) throws Exception {
        try (var network = new Proxy(database);
                var pooler = PgBouncer.offeringTls(network.database());
                var recipient = new Recipient(Recipient.ok());
                var rouse = startWithSmallHeap(pooler.database().with("sslmode=" + sslMode))) {
            Api admin = rouse.admin();
            String agent = admin.newAgent(recipient.agent());
            admin.post("agents/" + agent + "/pause", "{}").expect(200);
            admin.send(json("{'to': '%s', 'type': 'last_words'}", agent));

            network.truncateReplyAfter("last_words");
            admin.post("agents/" + agent + "/resume", "{}").expect(200);

            recipient.awaitCalls(1);
            assertThat(network.lostReplies()).isOne();
            assertThat(rouse.log()).contains("rouse-dispatcher waits for the database");
            rouse.awaitProbe("liveness", 200);
        }
    }

    private static RouseJar startWithSmallHeap(TestDatabase database) {
        return RouseJar.start(
                Scratch.folder(),
                Stream.concat(Stream.of("-Xmx256m"), database.arguments().stream())
                        .toList());
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (var statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
