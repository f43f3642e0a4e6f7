package dev.rouse.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.concurrent.MemoryBudget.Lease;
import dev.rouse.concurrent.MemoryBudget.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {

    private static final long TOTAL = 1_000;

    private final MemoryBudget budget = new MemoryBudget(TOTAL);

    @Test
    void thoseWhoWaitAreServedInOrderAsMemoryIsFreed() {
        Lease all = filled(Use.HTTP_REPLIES);
        var large = budget.lease(Use.HTTP_REPLIES).reserve(400);
        var small = budget.lease(Use.HTTP_REPLIES).reserve(10);

        all.resize(budget.limit() - 50);
        assertThat(List.of(large, small)).noneMatch(CompletableFuture::isDone);

        all.close();
        assertThat(large).isCompleted();
        assertThat(small).isCompleted();
        assertThat(budget.used()).isEqualTo(410);
    }

    @Test
    void oneUseCannotStarveAnother() {
        filled(Use.HTTP_REPLIES);
        assertThat(budget.lease(Use.HTTP_REPLIES).reserve(10)).isNotDone();

        assertThat(budget.lease(Use.REQUEST_BODIES).reserve(35)).isCompleted();
        assertThat(budget.lease(Use.REQUEST_BODIES).reserve(35)).isCompleted();
    }

    @Test
    void aSmallRequestDoesNotQueueBehindLargeOnes() {
        filled(Use.HTTP_REPLIES);
        assertThat(budget.lease(Use.HTTP_REPLIES).reserve(100)).isNotDone();

        assertThat(budget.lease(Use.HTTP_REPLIES).reserve(1)).isCompleted();
    }

    @Test
    void withoutWaitingLargeRequestsAreRefusedWhileSmallerOnesStillFit() {
        filled(Use.CALLS).resize(budget.limit() - 100);

        assertThat(budget.lease(Use.CALLS).tryReserve(30, 4)).isFalse();
        assertThat(budget.lease(Use.CALLS).tryReserve(20, 4)).isTrue();
    }

    @Test
    void refusedRequestsShareAnOverdraftThatSmallOnesNeitherTakeNorLose() {
        long express = TOTAL / 32;
        filled(Use.CALLS).resize(budget.limit() + express - 1);
        Lease first = budget.lease(Use.CALLS);
        Lease second = budget.lease(Use.CALLS);

        assertThat(first.tryReserve(express, 4)).isFalse();
        assertThat(first.tryOverdraw(express)).isTrue();
        assertThat(second.tryOverdraw(1)).isFalse();
        assertThat(budget.lease(Use.CALLS).tryReserve(1, 4)).isTrue();
        assertThat(budget.used()).isEqualTo(budget.limit() + 2 * express);

        first.close();
        assertThat(second.tryOverdraw(express)).isTrue();
    }

    @Test
    void closingALeaseCancelsItsWaitAndLetsTheNextOneIn() {
        filled(Use.HTTP_REPLIES).resize(budget.limit() - 10);
        Lease impatient = budget.lease(Use.HTTP_REPLIES);
        var abandoned = impatient.reserve(400);
        var next = budget.lease(Use.HTTP_REPLIES).reserve(10);

        impatient.close();

        assertThat(abandoned).isCancelled();
        assertThat(next).isCompleted();
    }

    @Test
    void aRequestLargerThanTheBudgetIsServedAlone() {
        assertThat(budget.lease(Use.API_REPLIES).reserve(2 * TOTAL)).isCompleted();
        assertThat(budget.lease(Use.API_REPLIES).reserve(10)).isNotDone();
    }

    @Test
    void aClientsRequestOverdrawsOnlyABudgetThatIsMostlyFree() {
        Lease replies = filled(Use.HTTP_REPLIES);
        var large = budget.lease(Use.API_REPLIES).reserve(TOTAL);
        assertThat(large).isNotDone();

        replies.close();

        assertThat(large).isCompleted();
    }

    @Test
    void streamsThatStallHoldOnlyWhatTheyHaveSent() {
        for (int i = 0; i < 100; i++) {
            assertThat(budget.lease(Use.REQUEST_BODIES).reserve(2, 100)).isCompleted();
        }

        assertThat(budget.used()).isEqualTo(200);
    }

    @Property(seed = "12", tries = 100)
    void streamsThatGrowInAnyOrderAllFinishWithinTheBudget(@ForAll long seed) {
        var random = new Random(seed);
        var memory = new MemoryBudget(TOTAL);
        List<Use> uses = List.of(Use.values());
        List<Growing> streams = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            streams.add(new Growing(memory.lease(uses.get(random.nextInt(uses.size())))));
        }

        while (!streams.isEmpty()) {
            List<Growing> ready =
                    streams.stream().filter(each -> each.granted.isDone()).toList();
            assertThat(ready).as("streams that can go on").isNotEmpty();
            Growing stream = ready.get(random.nextInt(ready.size()));
            if (stream.size == 80) {
                stream.lease.close();
                streams.remove(stream);
            } else {
                stream.size = Math.min(80, stream.size + random.nextInt(40));
                stream.granted = stream.lease.reserve(stream.size, 80);
            }
            assertThat(memory.used()).isLessThanOrEqualTo(TOTAL);
        }

        assertThat(memory.used()).isZero();
    }

    private Lease filled(Use use) {
        Lease lease = budget.lease(use);
        assertThat(lease.reserve(budget.limit())).isCompleted();
        return lease;
    }

    private static final class Growing {
        private final Lease lease;
        private CompletableFuture<Void> granted = CompletableFuture.completedFuture(null);
        private int size;

        Growing(Lease lease) {
            this.lease = lease;
        }
    }
}
