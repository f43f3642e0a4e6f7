package dev.rouse.delivery.settlement;

import static dev.rouse.testing.Samples.NOW;
import static dev.rouse.testing.Samples.running;
import static dev.rouse.testing.Samples.stating;
import static dev.rouse.testing.Samples.verdict;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.agent.policy.Rerun;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.State;
import dev.rouse.failure.Category;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryDecisionsTest {

    private static final Verdict OVERLOADED = verdict(Category.CAPACITY, Progress.FAILED);

    private final RetryDecisions decisions = new RetryDecisions(true);

    @ParameterizedTest
    @CsvSource({
        "NOT_STARTED, NEVER, RETRYING",
        "FAILED, AFTER_FAILURE, RETRYING",
        "FAILED, NEVER, FAILED",
        "UNCERTAIN, ALWAYS, RETRYING",
        "UNCERTAIN, AFTER_FAILURE, FAILED"
    })
    void rerunDecidesWhatMayBeRepeated(Progress progress, Rerun rerun, State state) {
        assertThat(decide(running(1, rerun), verdict(Category.NETWORK, progress))
                        .state())
                .isEqualTo(state);
    }

    @Test
    void eachAttemptHasItsBackoffAndTheLastOneFails() {
        assertThat(decide(running(1, Rerun.ALWAYS), OVERLOADED).nextAttemptAt())
                .isBetween(NOW.plusSeconds(120), NOW.plusSeconds(132));
        assertThat(decide(running(2, Rerun.ALWAYS), OVERLOADED).nextAttemptAt())
                .isBetween(NOW.plusSeconds(600), NOW.plusSeconds(660));
        assertThat(decide(running(3, Rerun.ALWAYS), OVERLOADED).state()).isEqualTo(State.FAILED);
    }

    @Test
    void aStatedWaitReplacesTheBackoffUnlessItOutlastsTheTtl() {
        OpenDelivery delivery = running(1, Rerun.ALWAYS);

        assertThat(decide(delivery, stating(Duration.ofSeconds(7), OVERLOADED)).nextAttemptAt())
                .isEqualTo(NOW.plusSeconds(7));
        assertThat(decide(delivery, stating(Duration.ofHours(2), OVERLOADED)).state())
                .isEqualTo(State.FAILED);
    }

    @Test
    void aRateLimitThatStatesAWaitGivesEvenTheLastAttemptBack() {
        Verdict refused = stating(Duration.ofSeconds(60), verdict(Category.RATE_LIMIT, Progress.FAILED));

        assertThat(decide(running(3, Rerun.ALWAYS), refused))
                .returns(State.RETRYING, Transition::state)
                .returns(Transition.Refund.REFUSED, Transition::refund);
    }

    @Test
    void withRetriesOffEveryFailureIsFinal() {
        var failed = new Outcome.Failed(running(1, Rerun.ALWAYS), OVERLOADED);

        assertThat(new RetryDecisions(false).decide(failed, Excuse.NONE, NOW).state())
                .isEqualTo(State.FAILED);
    }

    private Transition decide(OpenDelivery delivery, Verdict verdict) {
        return decisions.decide(new Outcome.Failed(delivery, verdict), Excuse.NONE, NOW);
    }
}
