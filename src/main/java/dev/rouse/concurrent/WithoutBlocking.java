package dev.rouse.concurrent;

import java.util.Optional;
import java.util.function.Supplier;

/**
 * Tries work on a thread that must not wait, such as one that serves many sockets. Code that is about to wait calls
 * {@link #beforeWaiting}, which abandons the try. The caller then repeats the work on a thread that may wait.
 */
public final class WithoutBlocking {
    private enum State {
        MAY_WAIT,
        TRYING,
        ABANDONED
    }

    private static final class WouldWait extends RuntimeException {
        WouldWait() {
            super(null, null, false, false);
        }
    }

    private static final ThreadLocal<State> STATE = ThreadLocal.withInitial(() -> State.MAY_WAIT);

    private WithoutBlocking() {}

    /** Empty if the work would have waited. It must change nothing before its first wait. */
    public static <T> Optional<T> attempt(Supplier<T> work) {
        STATE.set(State.TRYING);
        try {
            return Optional.of(work.get());
        } catch (RuntimeException e) {
            // Not by the exception's type, since libraries wrap it.
            if (STATE.get() == State.ABANDONED) {
                return Optional.empty();
            }
            throw e;
        } finally {
            STATE.set(State.MAY_WAIT);
        }
    }

    public static void beforeWaiting() {
        if (STATE.get() != State.MAY_WAIT) {
            STATE.set(State.ABANDONED);
            throw new WouldWait();
        }
    }
}
