package dev.rouse.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.agent.policy.Rerun;
import dev.rouse.faults.Recipients.Agent;
import dev.rouse.faults.Recipients.Answer;
import dev.rouse.faults.Recipients.Call;
import dev.rouse.faults.Recipients.Transport;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The checker, on ledgers of one delivery. */
@ParameterizedClass
@EnumSource(Transport.class)
class CheckerTest {

    private final Agent agent;
    private final Map<Ledger.Attempt, String> cutShort = new HashMap<>();
    private final Map<String, List<String>> replies = new HashMap<>();
    private final Set<Ledger.Attempt> confirmed = new HashSet<>();

    CheckerTest(Transport transport) {
        agent = new Agent("lumen", transport, Rerun.ALWAYS, 1);
    }

    @Test
    void aFinishedDeliveryIsNoBreach() {
        Call second = call(2, Answer.SUCCESS);

        assertThat(check(delivered(2, second.receipt()), call(1, Answer.UNFINISHED), second))
                .isEmpty();
    }

    @Test
    void deliveredWithoutASuccessIsABreach() {
        for (Answer answer : List.of(Answer.UNFINISHED, Answer.TRANSIENT, Answer.PERMANENT)) {
            Call call = call(1, answer);
            assertThat(check(delivered(1, call.receipt()), call)).containsExactly(Breach.DELIVERED_UNFINISHED);
        }
        assertThat(check(delivered(1, ""))).containsExactly(Breach.DELIVERED_UNFINISHED);
    }

    @Test
    void deliveredWithHalfAResultIsABreach() {
        assertThat(check(delivered(1, "Done"), call(1, Answer.SUCCESS))).containsExactly(Breach.DELIVERED_UNFINISHED);
    }

    @Test
    void deliveredOnTheWordOfAnAttemptThatWasGivenUpIsABreach() {
        Call first = call(1, Answer.SUCCESS);
        cutShort.put(Ledger.Attempt.of(first), "interrupted");

        assertThat(check(delivered(2, first.receipt()), first, call(2, Answer.UNFINISHED)))
                .containsExactly(Breach.DELIVERED_UNFINISHED);
    }

    @Test
    void givingUpOnAConfirmedSuccessIsABreach() {
        Call first = call(1, Answer.SUCCESS);
        Call second = call(2, Answer.SUCCESS);
        cutShort.put(Ledger.Attempt.of(first), "interrupted");
        assertThat(check(delivered(2, second.receipt()), first, second)).isEmpty();

        confirmed.add(Ledger.Attempt.of(first));

        assertThat(check(delivered(2, second.receipt()), first, second)).containsExactly(Breach.WRONG_END);
    }

    @Test
    void failingWithoutACallWhileAttemptsAreLeftIsABreach() {
        assertThat(check(new Ledger.Delivery("delivery", agent, "failed", 1, "config", "")))
                .containsExactly(Breach.WRONG_END);
    }

    @Test
    void aReplyThatNobodyAskedForIsABreach() {
        Call call = call(1, Answer.SUCCESS);
        replies.put("delivery", List.of(call.receipt()));
        assertThat(check(delivered(1, call.receipt()), call)).containsExactly(Breach.WRONG_REPLY);
    }

    private Call call(int attempt, Answer answer) {
        return new Call(
                "delivery",
                "message",
                "message",
                agent,
                attempt,
                null,
                0,
                answer,
                false,
                10L * attempt,
                10L * attempt + 1);
    }

    private Ledger.Delivery delivered(int attempt, String receipt) {
        return new Ledger.Delivery("delivery", agent, "delivered", attempt, "", receipt);
    }

    private Set<Breach> check(Ledger.Delivery delivery, Call... calls) {
        String key = "message::" + agent.name();
        return Checker.check(new Ledger(
                        Set.of(key),
                        Set.of(),
                        List.of(),
                        List.of(calls),
                        Map.of(key, delivery),
                        delivery.state().equals("failed") ? Map.of(delivery.id(), 1) : Map.of(),
                        replies,
                        Map.of(),
                        cutShort,
                        confirmed,
                        List.of()))
                .kinds();
    }
}
