package dev.rouse.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rouse.problem.Problem;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {

    /** The first of January 2027 is a Friday. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 9 * * MON-FRI    | 01-01T09:00 01-04T09:00 01-05T09:00
            30 4 1,13 * 5      | 01-01T04:30 01-08T04:30 01-13T04:30 01-15T04:30
            0 0 */2 * fri      | 01-15T00:00 01-29T00:00 02-05T00:00
            0 0 1-31/2 * fri   | 01-03T00:00 01-05T00:00 01-07T00:00 01-08T00:00
            0 0 * * */2        | 01-02T00:00 01-03T00:00 01-05T00:00 01-07T00:00
            0 0 * * 0          | 01-03T00:00 01-10T00:00
            0 0 * * 7          | 01-03T00:00 01-10T00:00
            0 0 * * Sat-Sun    | 01-02T00:00 01-03T00:00 01-09T00:00
            */25 * * * *       | 01-01T00:25 01-01T00:50 01-01T01:00
            05  08 31 feb-apr * | 03-31T08:05
            @hourly            | 01-01T01:00 01-01T02:00
            @daily             | 01-02T00:00
            @midnight          | 01-02T00:00
            @weekly            | 01-03T00:00 01-10T00:00
            @MONTHLY           | 02-01T00:00 03-01T00:00
            """)
    void aLineMeansWhatItMeansInACrontab(String line, String times) {
        List<Instant> expected = Stream.of(times.split(" ", -1))
                .map(time -> Instant.parse("2027-" + time + ":00Z"))
                .toList();

        assertThat(ticks(line, "UTC", "2027-01-01T00:00:00Z", expected.size())).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 2 * * *    | Europe/Berlin | 2027-03-27T12:00:00Z | 2027-03-28T01:00 2027-03-29T00:30
            0,30 2,3 * * * | Europe/Berlin | 2027-03-27T12:00:00Z | 2027-03-28T01:00 2027-03-28T01:30 2027-03-29T00:00
            30 2 * * *    | Europe/Berlin | 2027-10-30T12:00:00Z | 2027-10-31T00:30 2027-11-01T01:30
            30 2 * * *    | Europe/Berlin | 2027-10-31T01:10:00Z | 2027-11-01T01:30
            30 * * * *    | Europe/Berlin | 2027-03-28T00:00:00Z | 2027-03-28T00:30 2027-03-28T01:30 2027-03-28T02:30
            30 * * * *    | Europe/Berlin | 2027-10-31T00:00:00Z | 2027-10-31T00:30 2027-10-31T01:30 2027-10-31T02:30
            0 12 * * *    | Pacific/Apia  | 2011-12-29T00:00:00Z | 2011-12-29T22:00 2011-12-30T10:00 2011-12-30T22:00
            0 0 29 2 */7  | UTC           | 2088-03-01T00:00:00Z | 2128-02-29T00:00
            @yearly       | Asia/Tokyo    | 2027-01-01T00:00:00Z | 2027-12-31T15:00
            """)
    void aFixedTimeFiresOnceAtAClockChangeAndAWildcardKeepsItsSpacing(
            String line, String zone, String after, String times) {
        List<Instant> expected = Stream.of(times.split(" ", -1))
                .map(time -> Instant.parse(time + ":00Z"))
                .toList();

        assertThat(ticks(line, zone, after, expected.size())).isEqualTo(expected);
    }

    @Test
    void randomLinesTickAsTheDaemonWouldAroundClockChanges() {
        var random = new Random(5);
        int compared = 0;
        for (int i = 0; i < 1_000; i++) {
            ZoneId zone = Crontab.ZONES.get(i % Crontab.ZONES.size());
            Instant some = Instant.parse("2027-01-01T00:00:00Z").plus(Duration.ofDays(random.nextInt(3_000)));
            ZoneOffsetTransition change = zone.getRules().nextTransition(some);
            Instant after = (change == null ? some : change.getInstant()).minusSeconds(random.nextInt(-4_000, 90_000));
            Instant until = after.plus(Duration.ofDays(3));
            Crontab crontab = Crontab.random(random, zone);
            var cron = new Cron(crontab.line(), zone);

            List<Instant> ticks = Stream.iterate(cron.after(after), tick -> !tick.isAfter(until), cron::after)
                    .toList();

            assertThat(ticks)
                    .as("%s in %s after %s", crontab.line(), zone, after)
                    .isEqualTo(crontab.ticks(after, until));
            compared += ticks.size();
        }
        assertThat(compared).isGreaterThan(50_000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            * * * *           | five fields
            0 0 9 * * *       | use every
            @reboot           | @hourly
            60 * * * *        | the minute "60" is not from 0 to 59
            0 24 * * *        | the hour "24"
            0 0 0 * *         | the day of month "0"
            0 0 * 13 *        | jan feb
            0 0 * * 8         | the day of week "8"
            0 0 * * monday    | sun mon
            0 0 ? * mon       | is not *
            0 0 L * *         | the day of month "l"
            0 0 * * 5#2       | is not *
            0 0 1,,2 * *      | is not *
            */0 * * * *       | a step of 0
            5/15 * * * *      | 5-59/15
            0 22-2 * * *      | runs backwards
            0 0 30 2 *        | never comes
            99999999999 * * * * | is not from
            """)
    void aMistakeIsNamed(String line, String words) {
        assertThatThrownBy(() -> ticks(line, "Europe/Berlin", "2027-01-01T00:00:00Z", 1))
                .isInstanceOf(Problem.class)
                .hasMessageContainingAll("cron: ", words);
    }

    private static List<Instant> ticks(String line, String zone, String after, int count) {
        Timing timing = Timing.of(line, null, zone);
        return timing.from(timing.after(Instant.parse(after)), count);
    }
}
