package dev.rouse.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Eventually;
import dev.rouse.testing.TestDatabase;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

class RowCacheTest {
    private final AtomicInteger reads = new AtomicInteger();
    private final CompletableFuture<String> firstRead = new CompletableFuture<>();
    private final RowCache<Integer, String> cache = new RowCache<>(
            10, Duration.ofHours(1), key -> Optional.of(reads.incrementAndGet() == 1 ? firstRead.join() : "own"));

    @Test
    void thoseWhoMissTogetherShareOneRead() {
        CompletableFuture<Optional<String>> first = beginFirstRead();
        var second = new CompletableFuture<Optional<String>>();
        var thread = new Thread(() -> second.complete(cache.get(1)));
        thread.start();
        Eventually.await().until(() -> thread.getState() == Thread.State.WAITING);

        firstRead.complete("shared");

        assertThat(first.join()).contains("shared");
        assertThat(second.join()).contains("shared");
        assertThat(reads).hasValue(1);
    }

    @Test
    @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aTransactionDoesNotWaitForAReadThatMayNeedItsConnection() {
        TestDatabase database = TestDatabase.create();
        var transaction = new TransactionTemplate(new DataSourceTransactionManager(
                new DriverManagerDataSource(database.url(), database.username(), database.password())));
        CompletableFuture<Optional<String>> first = beginFirstRead();

        Optional<String> own = transaction.execute(status -> cache.get(1));

        assertThat(own).contains("own");
        firstRead.complete("shared");
        assertThat(first.join()).contains("shared");
    }

    private CompletableFuture<Optional<String>> beginFirstRead() {
        var first = CompletableFuture.supplyAsync(() -> cache.get(1), task -> new Thread(task).start());
        Eventually.await().until(() -> reads.get() == 1);
        return first;
    }
}
