package dev.rouse.faults;

import dev.rouse.database.embedded.EmbeddedPostgres;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Real jars on a PostgreSQL of their own, which may be crashed without harm to other tests. */
final class Fleet implements AutoCloseable {

    // The ledger's own record of when each node had the right to start attempts.
    private static final String TENURES = """
            create table tenure (id uuid primary key, node text, began timestamptz, ended timestamptz);
            insert into tenure select id, name, started_at from node;
            create function note_tenure() returns trigger language plpgsql as $$
            begin
                insert into tenure values (coalesce(new.id, old.id), new.name, now())
                on conflict (id) do update set ended = clock_timestamp();
                return null;
            end $$;
            create trigger note_tenure after insert or delete on node for each row execute function note_tenure()
            """;

    final Duration lease;
    final List<Member> members;
    private final EmbeddedPostgres postgres = EmbeddedPostgres.start(Scratch.folder());
    private final TestDatabase database =
            new TestDatabase(postgres.jdbcUrl(), postgres.username(), postgres.password());

    Fleet(int size, Duration lease) {
        this.lease = lease;
        this.members = IntStream.rangeClosed(1, size)
                .mapToObj(number -> new Member("node-" + number, database, lease))
                .toList();
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> members.forEach(member -> member.jar().kill())));
        members.forEach(Member::awaitReady);
        jdbc().sql(TENURES).update();
    }

    /** Goes past the proxies. */
    JdbcClient jdbc() {
        return database.jdbc();
    }

    Api api() {
        return members.get(0).api();
    }

    /** {@code kill -9} of all the server's processes. Returns when it has recovered. */
    void crashDatabase() throws IOException {
        Path data =
                Path.of(jdbc().sql("show data_directory").query(String.class).single());
        long pid = Long.parseLong(
                Files.readAllLines(data.resolve("postmaster.pid")).get(0));
        ProcessHandle postmaster = ProcessHandle.of(pid).orElseThrow();
        List<ProcessHandle> backends = postmaster.children().toList();
        postmaster.destroyForcibly();
        backends.forEach(ProcessHandle::destroyForcibly);
        Eventually.patiently()
                .ignoreExceptionsInstanceOf(DataAccessException.class)
                .until(() -> jdbc().sql("select true").query(Boolean.class).single());
    }

    /** Waits until every node takes requests and sees all the others. */
    void awaitHealthy() {
        Eventually.patiently()
                .until(() -> members.stream()
                        .allMatch(member ->
                                member.api().get("/actuator/health/readiness").status() == 200
                                        && member.api()
                                                        .get("admin/summary")
                                                        .json()
                                                        .path("nodes")
                                                        .size()
                                                == members.size()));
    }

    Member ownerOf(String agent) {
        String name = Eventually.await()
                .until(() -> jdbc().sql("""
                                select node.name
                                from agent join ownership on agent_id = agent.id join node on node.id = node_id
                                where agent.name = ?
                                """).param(agent).query(String.class).optional(), Optional::isPresent)
                .orElseThrow();
        return members.stream()
                .filter(member -> member.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    Member otherThan(Member member) {
        return members.get((members.indexOf(member) + 1) % members.size());
    }

    /** Keeps the nodes' logs in target/faults. */
    @Override
    public void close() throws IOException {
        Path logs = Files.createDirectories(Path.of("target", "faults"));
        for (Member member : members) {
            member.close();
            Files.writeString(logs.resolve(member.name + ".log"), member.logs());
        }
        postgres.close();
    }
}
