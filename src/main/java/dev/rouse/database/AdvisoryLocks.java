package dev.rouse.database;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Named locks that last until the transaction ends, and that a Rouse in another schema does not share. */
@Component
public class AdvisoryLocks {

    private final JdbcClient jdbc;
    private final String prefix;

    AdvisoryLocks(JdbcClient jdbc, Schema schema) {
        this.jdbc = jdbc;
        this.prefix = schema.prefix() + " ";
    }

    public void lock(String name) {
        jdbc.sql("select pg_advisory_xact_lock(hashtext(?))")
                .param(prefix + name)
                .query()
                .listOfRows();
    }

    /** False if another transaction has it. */
    public boolean tryLock(String name) {
        return jdbc.sql("select pg_try_advisory_xact_lock(hashtext(?))")
                .param(prefix + name)
                .query(Boolean.class)
                .single();
    }

    public void lock(String kind, int id) {
        jdbc.sql("select pg_advisory_xact_lock(hashtext(?), ?)")
                .params(prefix + kind, id)
                .query()
                .listOfRows();
    }
}
