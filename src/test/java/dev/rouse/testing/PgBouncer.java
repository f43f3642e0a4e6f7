package dev.rouse.testing;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** A PgBouncer from Debian's package, in front of a database. */
public final class PgBouncer implements AutoCloseable {

    private final ServerFolder folder;
    private final TestDatabase database;

    /** @param settings more lines of pgbouncer.ini, such as {@code default_pool_size = 4} */
    public static PgBouncer inTransactionMode(TestDatabase target, String... settings) {
        return new PgBouncer(new ServerFolder(), target, "transaction", settings);
    }

    public static PgBouncer inSessionMode(TestDatabase target, String... settings) {
        return new PgBouncer(new ServerFolder(), target, "session", settings);
    }

    /** In session mode, with room for one node. */
    public static PgBouncer offeringTls(TestDatabase target) throws Exception {
        var folder = new ServerFolder();
        folder.append("tls.pem", Files.readString(TestCertificate.shared().pem()));
        return new PgBouncer(
                folder,
                target,
                "session",
                "default_pool_size = 32",
                "client_tls_sslmode = allow",
                "client_tls_key_file = tls.pem",
                "client_tls_cert_file = tls.pem");
    }

    private PgBouncer(ServerFolder folder, TestDatabase target, String mode, String... settings) {
        this.folder = folder;
        Path program = InstalledPrograms.require("pgbouncer", "pgbouncer");
        URI address = target.address();
        int port = Scratch.freePort();
        database = target.at(port);
        folder.append("users.txt", "\"%s\" \"%s\"%n".formatted(target.username(), target.password()));
        folder.append("pgbouncer.ini", """
                [databases]
                * = host=%s port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = users.txt
                pidfile = pid
                pool_mode = %s
                %s
                """.formatted(
                        address.getHost(), address.getPort(), port, mode, String.join("\n", settings)));
        folder.start("KILL", database::isAnswering, program.toString(), "pgbouncer.ini");
    }

    /** The database as it is reached through here. */
    public TestDatabase database() {
        return database;
    }

    /** Changes {@code pool_mode} under the clients that are connected, as a reload does. */
    public void switchTo(String mode) {
        folder.append("pgbouncer.ini", "pool_mode = " + mode + "\n");
        folder.run("sh", "-c", "kill -HUP $(cat pid)");
    }

    public String log() {
        return folder.log();
    }

    @Override
    public void close() {
        folder.stop();
    }
}
