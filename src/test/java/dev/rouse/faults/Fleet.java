package dev.rouse.faults;

import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.opentest4j.TestAbortedException;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Real jars on a PostgreSQL of their own, which may be crashed without harm to other tests. */
final class Fleet implements AutoCloseable {

    // Noted as it happens, since no comparison of times survives a jump of the clock.
    // A node that gets SIGTERM along with its commands rightly ends those as interrupted itself.
    // Only the lead of a merged call has a heartbeat timeout, and the others end with it.
    private static final String FENCE_AUDIT = """
            create table unfenced (sender_id integer, what text);
            create table signalled_with_commands (node text);

            create function audit_start() returns trigger language plpgsql as $$
            begin
                insert into unfenced
                select new.sender_id, concat_ws(' ', new.id, 'was started by', new.node, 'after its takeover')
                where not exists(select from node where id = new.node_id);
                return null;
            end $$;
            create trigger audit_start after insert or update of node_id on open_delivery
            for each row when (new.node_id is not null) execute function audit_start();

            create function audit_end() returns trigger language plpgsql set enable_seqscan = off as $$
            begin
                insert into unfenced
                select old.sender_id, concat_ws(' ', old.id, 'was taken from', old.node, 'during its lease')
                from event
                where delivery_id = old.id and serial = old.serial
                  and concat(category) = 'interrupted' and concat(type) <> 'trigger_canceled'
                  and not (old.merged_into is not null and error::json ->> 'rule' is not distinct from 'heartbeat')
                  and exists(select from node where id = old.node_id)
                  and not exists(select from signalled_with_commands as signalled, agent
                                 where signalled.node = old.node and agent.id = old.recipient_id and name like 'command-%');
                return null;
            end $$;
            create constraint trigger audit_end after update or delete on open_delivery initially deferred
            for each row when (old.node_id is not null and old.heartbeat_ms is null) execute function audit_end()
            """;

    final Duration lease;
    final List<Member> members;
    final Database database = new Database();
    final Path commandFolder = Scratch.folder();

    Fleet(Duration lease, Member.Setup... setups) {
        this.lease = lease;
        String yaml = CommandEndpoint.declarations(commandFolder);
        this.members = IntStream.range(0, setups.length)
                .mapToObj(index -> new Member("node-" + (index + 1), setups[index], database.primary(), yaml, lease))
                .toList();
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> members.forEach(member -> member.jar().kill())));
        members.forEach(Member::awaitReady);
        jdbc().sql(FENCE_AUDIT).update();
    }

    /** Null where a program that it needs is missing. That has then been said, and the rest of the suite can still run. */
    static <T> T ifInstalled(Supplier<T> part) {
        try {
            return part.get();
        } catch (TestAbortedException missing) {
            return null;
        }
    }

    /** Goes past the proxies. */
    JdbcClient jdbc() {
        return database.primary().jdbc();
    }

    Api api() {
        return members.get(0).api();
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

    void logThreads() throws IOException, InterruptedException {
        for (Member member : members) {
            member.logThreads();
        }
    }

    /** Keeps the nodes' logs in target/faults. */
    @Override
    public void close() throws IOException {
        Path logs = Files.createDirectories(Path.of("target", "faults"));
        for (Member member : members) {
            member.close();
            Files.writeString(logs.resolve(member.name + ".log"), member.logs());
        }
        database.close();
    }
}
