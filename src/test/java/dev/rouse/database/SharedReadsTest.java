package dev.rouse.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rouse.testing.Eventually;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class SharedReadsTest {
    private final List<Set<Integer>> queries = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> firstMayEnd = new CompletableFuture<>();
    private final List<Thread> readers = new ArrayList<>();
    private final SharedReads<Integer, String> reads = new SharedReads<>(keys -> {
        queries.add(keys);
        if (keys.contains(0)) {
            firstMayEnd.join();
        }
        return keys.contains(2) ? Map.of(2, "two") : Map.of();
    });

    @Test
    void thoseThatArriveDuringAQueryShareTheNext() {
        var answers = List.of(read(0), read(1), read(2), read(2));
        firstMayEnd.complete(null);

        assertThat(answers).map(answer -> answer.join().orElse("none")).containsExactly("none", "none", "two", "two");
        assertThat(queries).containsExactly(Set.of(0), Set.of(1, 2));
    }

    @Test
    void aFailedQueryFailsOnlyItsOwnReaders() {
        var first = read(0);
        var second = read(2);
        firstMayEnd.completeExceptionally(new IllegalStateException("away"));

        assertThatThrownBy(first::join).hasRootCauseMessage("away");
        assertThat(second.join()).contains("two");
    }

    private CompletableFuture<Optional<String>> read(int key) {
        var answer = CompletableFuture.supplyAsync(() -> reads.read(key), work -> readers.add(new Thread(work)));
        Thread reader = readers.get(readers.size() - 1);
        reader.start();
        Eventually.await().until(() -> reader.getState() == Thread.State.WAITING);
        return answer;
    }
}
