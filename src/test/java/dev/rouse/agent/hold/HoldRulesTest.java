package dev.rouse.agent.hold;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.failure.Output;
import dev.rouse.failure.Verdict;
import dev.rouse.failure.classifier.Classifier;
import dev.rouse.failure.classifier.Evidence;
import dev.rouse.failure.classifier.Rules;
import dev.rouse.json.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of a hold, with no database and no clock. */
class HoldRulesTest {

    private static final Thresholds DEFAULTS = new Thresholds(5, 3);
    private static final Instant START = Instant.parse("2027-03-10T12:00:00Z");

    private Instant now = START;
    private Hold hold = Hold.NONE;

    @ParameterizedTest
    @CsvSource({"503, 5, OUTAGE", "401, 3, PAUSED", "404, 3, PAUSED", "410, 1, PAUSED"})
    void aRunOfFailuresHoldsTheAgent(int status, int failures, Hold.State state) {
        fail(status, failures - 1);
        assertThat(state()).isEqualTo(Hold.State.ACTIVE);

        fail(status, 1);

        assertThat(state()).isEqualTo(state);
    }

    @Test
    void aRefusedMessageShowsThatTheAgentIsUp() {
        fail(503, 4);
        fail(422, 1);
        fail(503, 4);

        assertThat(state()).isEqualTo(Hold.State.ACTIVE);
    }

    @Test
    void aSuccessEndsAnAutomaticPauseButNotOneByHandOrByA410() {
        fail(401, 3);
        assertThat(hold.afterSuccess(now, now, now).status(now).state()).isEqualTo(Hold.State.ACTIVE);
        assertThat(hold.paused("Upgrading").afterSuccess(now, now, now).admitsAt())
                .isNull();

        fail(410, 1);

        assertThat(hold.afterSuccess(now, now, now).admitsAt()).isNull();
    }

    @Test
    void anOutageThatTurnsIntoAnExpiredLoginBecomesAPause() {
        fail(503, 5);

        fail(401, 1);

        assertThat(state()).isEqualTo(Hold.State.PAUSED);
    }

    @Test
    void theBacklogMayFailMoreOftenEachTimeTheBreakerClosesAgainSoon() {
        fail(500, 5);

        for (int tolerance : List.of(20, 80, 320)) {
            hold = hold.afterSuccess(now, now, now);
            fail(500, tolerance - 1);
            assertThat(state()).isEqualTo(Hold.State.ACTIVE);
            fail(500, 1);
            assertThat(state()).isEqualTo(Hold.State.OUTAGE);
            assertThat(hold.breaker().silent()).isTrue();
        }
    }

    @Test
    void probesStayUnderTheirHourlyLimitWheneverTheyAreTaken() {
        for (int seed = 0; seed < 200; seed++) {
            var random = new SplittableRandom(seed);
            double eagerness = random.nextDouble();
            hold = Hold.NONE;
            fail(503, 5);
            Instant end = now.plus(Duration.ofHours(1));
            int probes = 0;
            while (now.isBefore(end)) {
                now = Times.later(
                        now,
                        random.nextDouble() < eagerness
                                ? hold.admitsAt()
                                : hold.status(now).until());
                fail(503, 1);
                probes++;
            }
            assertThat(probes).as("seed %d", seed).isLessThan(75);
        }
    }

    private Hold.State state() {
        return hold.status(now).state();
    }

    /** Each failure is of another delivery, accepted at the start. */
    private void fail(int status, int times) {
        var evidence = new Evidence(new Output(), new Output(), status, null, null, List.of());
        Verdict verdict = Classifier.classify(evidence, Rules.NONE, now);
        var blame = FailedAttempt.Blame.of(verdict, DEFAULTS, false, false);
        for (int time = 0; time < times; time++) {
            now = now.plusMillis(1);
            hold = hold.afterFailure(
                    new FailedAttempt(UUID.randomUUID(), 1, START, now, verdict, null, blame, true, 0, false),
                    DEFAULTS,
                    now);
        }
    }
}
