package dev.rouse.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.TestRouse;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

class ColumnsTest {
    private record Row(UUID id, String text, int number) {}

    @Test
    void rowsComeBackAsTheyWentWhereverTheirNullsAre() {
        JdbcClient jdbc = TestRouse.shared().bean(JdbcClient.class);
        var random = new Random(7);
        for (int round = 0; round < 200; round++) {
            double filled = round % 5 / 4.0;
            List<Row> rows = IntStream.range(0, random.nextInt(6))
                    .mapToObj(i -> new Row(
                            random.nextDouble() < filled ? new UUID(random.nextLong(), random.nextLong()) : null,
                            random.nextDouble() < filled ? "text " + i : null,
                            i))
                    .toList();
            var columns = new Columns<>(rows)
                    .ids("id", Row::id)
                    .text("text", Row::text)
                    .ints("number", Row::number);

            assertThat(jdbc.sql("select unnest(:id) as id, unnest(:text) as text, unnest(:number) as number")
                            .params(columns.arrays())
                            .query(Row.class)
                            .list())
                    .isEqualTo(rows);
        }
    }
}
