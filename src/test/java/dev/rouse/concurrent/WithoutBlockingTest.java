package dev.rouse.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WithoutBlockingTest {
    private final Bulkhead bulkhead = new Bulkhead(1, Duration.ZERO);

    @Test
    void workThatWouldWaitIsAbandonedHoweverItsExceptionIsWrapped() {
        assertThat(WithoutBlocking.attempt(() -> bulkhead.run(() -> "done"))).isEmpty();
        assertThat(WithoutBlocking.attempt(
                        () -> CompletableFuture.supplyAsync(() -> bulkhead.run(() -> "done"), Runnable::run)
                                .join()))
                .isEmpty();

        assertThat(bulkhead.run(() -> "done")).isEqualTo("done");
    }

    @Test
    void otherWorkHasItsResultOrItsException() {
        assertThat(WithoutBlocking.attempt(() -> "done")).contains("done");
        assertThatThrownBy(() -> WithoutBlocking.attempt(() -> Integer.parseInt("x")))
                .isInstanceOf(NumberFormatException.class);
    }
}
