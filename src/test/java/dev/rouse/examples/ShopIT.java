package dev.rouse.examples;

import static dev.rouse.testing.Checked.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Eventually;
import dev.rouse.testing.Program;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.SqlSender;
import dev.rouse.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** examples/shop, built as its own project, beside a real Rouse in the same database. */
class ShopIT {

    private static final int ORDERS_BETWEEN_KILLS = 50;

    private final TestDatabase database = TestDatabase.create();
    private final Path dataDir = Scratch.folder();
    private final List<String> arguments =
            database.with("currentSchema=rouse_data").arguments();

    @AutoClose
    private final Recipient mailer = new Recipient(Recipient.ok());

    @Test
    void underKillsEveryCommittedOrderIsSentOnceAndNoOtherIs() throws Exception {
        Path jar = build();
        TestDatabase role;
        try (var rouse = RouseJar.start(dataDir, arguments)) {
            rouse.admin().put("agents/shop", "{}").expect(201);
            rouse.admin()
                    .put("agents/mailer", mailer.agent("'retry': {'backoff': ['10ms']}"))
                    .expect(201);
            role = SqlSender.withDocumentedGrants(database);
            database.jdbc()
                    .sql("create schema authorization " + role.username())
                    .update();

            Program shop = startShop(jar, role);
            try (shop) {
                mailer.awaitCalls(ORDERS_BETWEEN_KILLS);
                rouse.kill();
                awaitMoreOrders(shop);
                shop.process().destroyForcibly();
            }
            assertThat(shop.output()).contains("There is no saffron");
        }

        try (var rouse = RouseJar.start(dataDir, arguments);
                Program shop = startShop(jar, role)) {
            awaitMoreOrders(shop);
            shop.process().destroyForcibly().waitFor();
            Eventually.patiently().until(this::isQuiet);

            assertThat(rouse.admin().items("agents/shop/inbox")).isEmpty();
        }

        // A call that the kill cut short is made again, under the same key.
        Map<String, JsonNode> sent = mailer.calls().stream()
                .map(Recipient.Received::json)
                .collect(Collectors.toMap(
                        call -> text(call, "/idempotency_key"), call -> call.path("payload"), (first, again) -> first));
        assertThat(sent.values()).map(order -> text(order, "/item")).containsOnly("tea");
        assertThat(sent.values().stream()
                        .map(order -> order.path("order").asLong())
                        .sorted()
                        .toList())
                .isEqualTo(role.jdbc()
                        .sql("select id from orders order by id")
                        .query(Long.class)
                        .list());
        assertThat(role.jdbc()
                        .sql("select script from flyway_schema_history")
                        .query(String.class)
                        .list())
                .containsExactly("V1__orders.sql");
    }

    private static Path build() throws IOException {
        Path copy = Scratch.folder();
        FileSystemUtils.copyRecursively(Path.of("examples/shop"), copy);
        try (var maven = Program.start(
                Map.of("MAVEN_OPTS", "-XX:TieredStopAtLevel=1"),
                List.of("./mvnw", "-B", "-q", "-f", copy.resolve("pom.xml").toString(), "package"))) {
            assertThat(maven.awaitExit()).as(maven::output).isZero();
        }
        return copy.resolve("target/shop.jar");
    }

    /** It gets orders until it dies, of which every third is rolled back. */
    private static Program startShop(Path jar, TestDatabase role) throws IOException {
        Program shop = Program.java(
                Map.of(),
                Stream.concat(Stream.of("-jar", jar.toString()), role.arguments().stream())
                        .toArray(String[]::new));
        var customers = new Thread(() -> {
            try (var input = shop.process().getOutputStream()) {
                while (shop.process().isAlive()) {
                    input.write("tea\nsaffron\ntea\n".getBytes(UTF_8));
                }
            } catch (IOException killed) {
                // That is how it is meant to end.
            }
        });
        customers.start();
        shop.awaitOutput("(is placed)");
        return shop;
    }

    private static void awaitMoreOrders(Program shop) {
        long before = shop.output().lines().count();
        Eventually.await().until(() -> shop.output().lines().count() > before + ORDERS_BETWEEN_KILLS);
    }

    private boolean isQuiet() {
        return database.jdbc().sql("""
                        select not exists(select from rouse_data.sql_send union all select from rouse_data.open_delivery
                                          union all select from pg_stat_activity where usename like 'application%' and datname = current_database())
                        """).query(Boolean.class).single();
    }
}
