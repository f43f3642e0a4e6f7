package dev.rouse.database;

import static dev.rouse.testing.Checked.assertProblem;
import static dev.rouse.testing.Recipient.inTurn;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rouse.delivery.settlement.ManualActions;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.WithSender;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcUtils;

class ConnectionPoolsTest extends WithSender {

    private final ConnectionPools pools = rouse.bean(ConnectionPools.class);

    @Test
    void onlyDispatchTurnsPlanTypesOff() {
        Supplier<String> seqScans = () -> rouse.bean(JdbcClient.class)
                .sql("show enable_seqscan")
                .query(String.class)
                .single();

        assertThat(seqScans.get()).isEqualTo("on");
        assertThat(pools.asDispatch(seqScans)).isEqualTo("off");
    }

    @Test
    void cancelingByHandScansNoTableOfDeliveries() {
        String agent = admin.newAgent("{\"transport\": {\"type\": \"pull\"}}");
        List<UUID> ids = IntStream.range(0, 20)
                .mapToObj(i -> UUID.fromString(send(agent)))
                .toList();
        ManualActions actions = rouse.bean(ManualActions.class);
        JdbcClient jdbc = rouse.bean(JdbcClient.class);
        Supplier<Long> scans = () -> jdbc.sql("""
                select sum(seq_scan) from pg_stat_xact_user_tables where relname in ('open_delivery', 'ended_delivery')
                """).query(Long.class).single();
        rouse.database().jdbc().sql("analyze open_delivery").update();

        long scansOfCancel = rouse.bean(RetryingTransactions.class).inTransaction(() -> {
            long before = scans.get();
            assertThat(actions.cancel(ids)).isEqualTo(20);
            return scans.get() - before;
        });

        assertThat(scansOfCancel).isZero();
        assertThat(jdbc.sql("show enable_seqscan").query(String.class).single()).isEqualTo("on");
    }

    @Test
    void theReadsOfALookUpShareOneConnectionThatKeepsItsPlans() {
        JdbcClient jdbc = rouse.bean(JdbcClient.class);
        String session = "select pg_backend_pid() || ' ' || current_setting('plan_cache_mode')";
        Supplier<String> inner = () -> jdbc.sql(session).query(String.class).single();

        List<String> sessions = pools.lookUp(() -> jdbc.sql(session)
                .query((row, number) -> List.of(row.getString(1), inner.get(), pools.lookUp(inner)))
                .single());

        assertThat(sessions).containsOnly(sessions.get(0));
        assertThat(sessions.get(0)).endsWith("force_generic_plan");
        assertThat(inner.get()).endsWith("force_custom_plan");
    }

    @Test
    void slowLookUpsKeepNoOtherWaiting() {
        String id = send(admin.newAgent("{}"));
        var begun = new AtomicInteger();
        var end = new CompletableFuture<Boolean>();
        Supplier<Boolean> slowRead = () -> {
            begun.incrementAndGet();
            return end.join();
        };
        try {
            for (int i = 0; i < 5; i++) {
                new Thread(() -> pools.lookUp(slowRead)).start();
            }
            Eventually.await().until(() -> begun.get() == 5);

            assertThat(admin.get("deliveries/" + id).status()).isEqualTo(200);
        } finally {
            end.complete(true);
        }
    }

    @Test
    void farMoreReadersThanConnectionsAreAllAnswered() {
        // The view of a waiting delivery takes further queries, for its attempts and for what holds it.
        String delivery = send(admin.newAgent("{\"transport\": {\"type\": \"pull\"}}"));
        String trigger = Ids.triggerOf(UUID.fromString(delivery)).toString();
        List<String> paths = List.of("deliveries/" + delivery, "triggers/" + trigger, "deliveries?state=queued");

        List<CompletableFuture<Integer>> statuses = IntStream.range(0, 150)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> admin.get(paths.get(i % paths.size())).status(), task -> new Thread(task).start()))
                .toList();

        assertThat(statuses).map(CompletableFuture::join).containsOnly(200);
    }

    @Test
    void aCommitFailsIfTheServerWouldRollBackInstead() throws SQLException {
        try (Connection connection = pools.getConnection();
                var statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            assertThatThrownBy(() -> statement.execute("select 1 / 0")).hasMessageContaining("division by zero");

            assertThatThrownBy(connection::commit).hasMessageContaining("rolled back");
        }
    }

    @Test
    void aRetryIsDeliveredWhileRequestsHoldAllTheirConnections() throws SQLException {
        var release = new CountDownLatch(1);
        Recipient recipient = recipient(inTurn(Recipient.after(release, reply(503, "")), ok()));
        String id = send(admin.newAgent(recipient.agent(QUICK)));
        recipient.awaitCalls(1);

        List<Connection> held = new ArrayList<>();
        try {
            while (held.size() < ConnectionPools.FOR_REQUESTS) {
                held.add(pools.getConnection());
            }
            release.countDown();
            assertProblem(admin.get("deliveries"), 503, "saturated");
            assertThat(admin.get("/actuator/health/readiness").status()).isEqualTo(200);
            Eventually.await()
                    .until(
                            () -> rouse.database()
                                    .jdbc()
                                    .sql("select state from delivery where id = ?::uuid")
                                    .param(id)
                                    .query(String.class)
                                    .single(),
                            "delivered"::equals);
        } finally {
            held.forEach(JdbcUtils::closeConnection);
        }

        assertThat(recipient.calls()).hasSize(2);
    }
}
