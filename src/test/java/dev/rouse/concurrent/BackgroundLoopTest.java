package dev.rouse.concurrent;

import static dev.rouse.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class BackgroundLoopTest {

    @Test
    void anExceptionOrTooDeepARecursionLeavesTheLoopWell() {
        assertThat(isBrokenAfter(() -> {
                    throw new IllegalStateException();
                }))
                .isFalse();
        assertThat(isBrokenAfter(() -> {
                    throw new StackOverflowError();
                }))
                .isFalse();
    }

    @Test
    void theLoopGoesOnThoughMemoryRunsOutWhileItReportsAFailure() {
        assertThat(isBrokenAfter(() -> {
                    throw new IllegalStateException() {
                        @Override
                        public synchronized Throwable getCause() {
                            throw new OutOfMemoryError();
                        }
                    };
                }))
                .isTrue();
    }

    @Test
    void aStrayInterruptDoesNotFailEveryLaterStep() {
        assertThat(isBrokenAfter(() -> Thread.currentThread().interrupt())).isFalse();
    }

    @Test
    void aFaultThatFollowsAnOutageIsLoggedOnce() {
        var logger = (Logger) LoggerFactory.getLogger(BackgroundLoop.class);
        var logged = new ListAppender<ILoggingEvent>();
        logged.start();
        logger.addAppender(logged);
        logger.setLevel(Level.WARN);
        var away = new SQLException("Away", "08006");
        var bug = new IllegalStateException();
        var failures = new ConcurrentLinkedQueue<>(List.of(away, away, bug, away, bug, away));
        try (var loop = new BackgroundLoop("failing-loop", () -> {
            if (!failures.isEmpty()) {
                throw failures.remove();
            }
            return BackgroundLoop.UNTIL_WOKEN;
        })) {
            loop.start();
            await().until(failures::isEmpty);
        } finally {
            logger.setLevel(null);
            logger.detachAppender(logged);
        }

        assertThat(logged.list)
                .extracting(ILoggingEvent::getFormattedMessage)
                .filteredOn(line -> line.startsWith("failing-loop"))
                .containsExactly(
                        "failing-loop waits for the database: " + away, "failing-loop failed and will try again");
    }

    /** Runs the fault as a first step, and waits for later steps that find the thread in order. */
    private static boolean isBrokenAfter(Runnable fault) {
        var steps = new AtomicInteger();
        var good = new AtomicInteger();
        try (var loop = new BackgroundLoop("test", () -> {
            if (steps.getAndIncrement() == 0) {
                fault.run();
            } else if (!Thread.currentThread().isInterrupted()) {
                good.incrementAndGet();
            }
            return Duration.ofMillis(1);
        })) {
            loop.start();
            await().until(() -> good.get() > 1);
            return loop.isBroken();
        }
    }
}
