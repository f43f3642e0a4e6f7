package dev.rouse.output;

import dev.rouse.database.Columns;
import dev.rouse.json.EnumNames;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Adds to attempts' stored output, and deletes what that pushes out. */
@Repository
class OutputStore {

    // It waits for no disk: the next commit that does, at the latest the attempt's outcome, makes it durable too.
    // A canceled command may print until after retention has deleted its trigger.
    private static final String ADD = """
            with offered as (
                select unnest(:id::uuid[]) as id, unnest(:serial) as serial, unnest(:end_offset) as end_offset,
                       unnest(:length) as length, unnest(:attempt) as attempt, unnest(:at) as at,
                       unnest(:stream) as stream, unnest(:text) as text
            ), added as (
                insert into attempt_output (delivery_id, serial, end_offset, length, attempt, at, stream, text)
                select id, serial, end_offset, length, attempt, from_micros(at), stream, text
                from offered as o
                where exists(select from trigger where id = delivery_id(o.id, 0) offset 0)
                on conflict do nothing
            ), trimmed as (
                delete from attempt_output
                where ctid = any(array(
                    select old.ctid
                    from (select id, serial, max(end_offset) - :kept as cut from offered group by id, serial) as latest,
                         lateral (select ctid from attempt_output
                                  where delivery_id = latest.id and serial = latest.serial and end_offset <= cut
                                  offset 0) as old))
            )
            select set_config('synchronous_commit', 'off', true)
            """;

    private final JdbcClient jdbc;

    OutputStore(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Repeating it changes nothing. */
    void add(List<UnsentOutput.Row> rows) {
        if (rows.isEmpty()) {
            return;
        }
        var columns = new Columns<>(rows)
                .ids("id", row -> row.attempt().id())
                .ints("serial", row -> row.attempt().serial())
                .longs("end_offset", UnsentOutput.Row::endOffset)
                .ints("length", row -> row.piece().length())
                .ints("attempt", row -> row.attempt().attempt())
                .times("at", row -> row.piece().at())
                .text("stream", row -> EnumNames.of(row.piece().stream()))
                .bytes("text", row -> row.piece().masked());
        jdbc.sql(ADD)
                .params(columns.arrays())
                .param("kept", UnsentOutput.KEPT_BYTES)
                .query()
                .singleRow();
    }
}
