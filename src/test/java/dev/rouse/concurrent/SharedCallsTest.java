package dev.rouse.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Eventually;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class SharedCallsTest {

    private final List<List<Integer>> calls = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> firstMayEnd = new CompletableFuture<>();
    private final SharedCalls<Integer, String> shared = new SharedCalls<>(5, requests -> {
        calls.add(requests);
        if (requests.contains(0)) {
            firstMayEnd.join();
        }
        if (requests.contains(4)) {
            throw new IllegalStateException("away");
        }
        return requests.stream().map(request -> "#" + request).toList();
    });

    @Test
    void thoseThatArriveDuringACallShareTheNextOnesInOrderAndUpToTheLimit() {
        var answers = List.of(submit(0), submit(1), submit(2), submit(3), submit(9), submit(1));

        firstMayEnd.complete(null);

        assertThat(answers).map(CompletableFuture::join).containsExactly("#0", "#1", "#2", "#3", "#9", "#1");
        assertThat(calls).containsExactly(List.of(0), List.of(1, 2), List.of(3), List.of(9), List.of(1));
    }

    @Test
    void aFailedCallFailsOnlyItsOwnRequests() {
        var answers = List.of(submit(0), submit(4), submit(1), submit(2));

        firstMayEnd.complete(null);

        assertThat(answers)
                .map(answer -> answer.exceptionally(
                                failure -> failure.getCause().getMessage())
                        .join())
                .containsExactly("#0", "away", "away", "#2");
    }

    /** Returns once it waits. A request is as large as its number. */
    private CompletableFuture<String> submit(int request) {
        var threads = new ArrayList<Thread>();
        var answer = CompletableFuture.supplyAsync(
                () -> shared.submit(request, request), work -> threads.add(new Thread(work)));
        threads.get(0).start();
        Eventually.await().until(() -> threads.get(0).getState() == Thread.State.WAITING);
        return answer;
    }
}
