package dev.rouse.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class ChartTest {

    @Property(seed = "7", tries = 300)
    void aBarFitsItsBoxAndShowsEveryOutcomeThatOccurred(
            @ForAll @LongRange(max = 10_000_000_000L) long delivered,
            @ForAll @LongRange(max = 100_000) long retried,
            @ForAll @LongRange(max = 100) long failed) {
        var count = new OutcomeCounts.Count(Instant.EPOCH, delivered, retried, failed);
        var chart = new Chart(Period.HOUR, List.of(count));

        assertThat(chart.top()).isEven().isGreaterThan(count.total());
        assertThat(chart.stack(count))
                .hasSize(Long.signum(delivered) + Long.signum(retried) + Long.signum(failed))
                .allMatch(block -> block.y() >= 0 && block.height() > 0);
    }
}
