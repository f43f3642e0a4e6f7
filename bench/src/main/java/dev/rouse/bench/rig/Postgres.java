package dev.rouse.bench.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.util.FileSystemUtils;

/** A scratch cluster on the installed PostgreSQL. Its settings are the defaults, so every commit is flushed. */
final class Postgres implements AutoCloseable {
    private static final String PASSWORD_FILE = "bench.password";
    private static final String USER = "bench";

    private final Path binaries;
    private final Path data;
    private final int port = Programs.freePort();
    private final boolean kept;
    private final String password;
    private final ProcessHandle server;

    Postgres(Setup setup, Path folder) throws IOException {
        binaries = setup.postgresBinaries().orElseGet(() -> Path.of(Programs.run(List.of("pg_config", "--bindir"))));
        data = setup.keptCluster().orElse(folder.resolve("postgres"));
        kept = setup.keptCluster().isPresent();
        if (Files.notExists(data.resolve(PASSWORD_FILE))) {
            initialize(folder);
        }
        password = Files.readString(data.resolve(PASSWORD_FILE)).strip();
        var settings = new ArrayList<>(List.of(
                "port=" + port, "listen_addresses='127.0.0.1'", "unix_socket_directories=''", "max_connections=200"));
        if (setup.statements()) {
            settings.add("shared_preload_libraries=pg_stat_statements");
        }
        settings.addAll(setup.postgresSettings());
        Files.write(data.resolve("postgresql.auto.conf"), settings);
        run("pg_ctl", "start", "--log=" + folder.resolve("postgres.log"));
        server = serverOf(data);
    }

    private void initialize(Path folder) throws IOException {
        Path passwordFile = Files.writeString(
                Files.createTempFile(folder, "password", ""), UUID.randomUUID().toString());
        run(
                "initdb",
                "--no-sync",
                "--encoding=UTF8",
                "--no-locale",
                "--auth=scram-sha-256",
                "--username=" + USER,
                "--pwfile=" + passwordFile);
        Files.move(passwordFile, data.resolve(PASSWORD_FILE));
    }

    Optional<Database> find(String name) {
        long found = database("postgres").number("select count(*) from pg_database where datname = '" + name + "'");
        return found == 0 ? Optional.empty() : Optional.of(database(name));
    }

    Database create(String name) {
        database("postgres").execute("drop database if exists " + name);
        database("postgres").execute("create database " + name);
        return database(name);
    }

    private Database database(String name) {
        return new Database(url(port, name), USER, password, server);
    }

    static ProcessHandle serverOf(Path data) throws IOException {
        String pid = Files.readAllLines(data.resolve("postmaster.pid")).get(0);
        return ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
    }

    static String url(int port, String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database;
    }

    private void run(String program, String... arguments) {
        var command = new ArrayList<String>();
        if (System.getProperty("user.name").equals("root")) {
            // PostgreSQL refuses to run as root; in a user namespace of its own it is nobody.
            command.addAll(List.of("unshare", "--user"));
        }
        command.addAll(List.of(binaries.resolve(program).toString(), "--pgdata=" + data));
        command.addAll(List.of(arguments));
        Programs.run(command);
    }

    @Override
    public void close() throws IOException {
        if (kept) {
            run("pg_ctl", "stop", "--mode=fast");
        } else {
            run("pg_ctl", "stop", "--mode=immediate");
            FileSystemUtils.deleteRecursively(data);
        }
    }
}
