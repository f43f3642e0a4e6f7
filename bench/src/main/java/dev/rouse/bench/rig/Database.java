package dev.rouse.bench.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** One side's database. */
public record Database(String url, String user, String password, ProcessHandle server) {
    private static final String OWN_STATEMENTS = """
            from pg_stat_statements
            where dbid = (select oid from pg_database where datname = current_database())
              and query not like '%pg_stat_statements%'
            """;

    /** The database of the Rouse that runs from this data folder. */
    static Database embeddedIn(Path dataDir) throws IOException {
        Path cluster = dataDir.resolve("postgres");
        return new Database(
                Postgres.url(
                        Integer.parseInt(
                                Files.readString(cluster.resolve("port")).strip()),
                        "postgres"),
                "rouse",
                Files.readString(cluster.resolve("password")).strip(),
                Postgres.serverOf(cluster.resolve("data")));
    }

    /** The processor time of the whole cluster. */
    public long cpuMicros() {
        return Usage.treeCpuMicros(server);
    }

    Map<String, String> environment() {
        return Map.of(
                "SPRING_DATASOURCE_URL",
                url,
                "SPRING_DATASOURCE_USERNAME",
                user,
                "SPRING_DATASOURCE_PASSWORD",
                password);
    }

    public DataSource dataSource() {
        return new DriverManagerDataSource(url, user, password);
    }

    public JdbcClient jdbc() {
        return JdbcClient.create(dataSource());
    }

    public void execute(String sql) {
        jdbc().sql(sql).update();
    }

    /** Meanwhile another session holds a snapshot and a transaction id, as a long job does. */
    public void whileHoldingTransaction(Runnable work) {
        new JdbcTemplate(dataSource()).execute((Statement statement) -> {
            statement.execute("begin isolation level repeatable read; select pg_current_xact_id()");
            work.run();
            return true;
        });
    }

    public long bytes() {
        return number("select pg_database_size(current_database())");
    }

    /** The size of the live rows of all tables: unlike the files' size, it does not depend on what vacuum has freed. */
    public long rowBytes() {
        return jdbc().sql("select relid::regclass::text from pg_stat_user_tables").query(String.class).list().stream()
                .mapToLong(table -> number("select coalesce(sum(pg_column_size(t.*)), 0) from " + table + " t"))
                .sum();
    }

    /** The log that the cluster has written so far. */
    public long walBytes() {
        return number("select pg_current_wal_lsn() - '0/0'");
    }

    public long number(String query) {
        return jdbc().sql(query).query(Long.class).single();
    }

    public void forgetStatements() {
        execute("create extension if not exists pg_stat_statements");
        jdbc().sql("select pg_stat_statements_reset()").query().listOfRows();
    }

    public long statementsRun() {
        return number("select coalesce(sum(calls), 0) " + OWN_STATEMENTS);
    }

    /** The statements that took longest in all since they were last forgotten, a line each. */
    public List<String> costliestStatements() {
        return jdbc().sql("select total_exec_time, calls, rows, shared_blks_hit + shared_blks_read, query "
                        + OWN_STATEMENTS + "order by total_exec_time desc limit 10")
                .query((row, number) -> "%,9.0f ms %,9d calls %,9d rows %,11d blocks  %.160s"
                        .formatted(
                                row.getDouble(1),
                                row.getLong(2),
                                row.getLong(3),
                                row.getLong(4),
                                row.getString(5).replaceAll("\\s+", " ")))
                .list();
    }
}
