package dev.rouse.transport;

import dev.rouse.codingcli.Usage;
import dev.rouse.command.RunListener;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes a run's news to each observer. What one of them throws does not change the attempt's outcome. */
final class Observers implements RunListener {

    private static final Logger log = LoggerFactory.getLogger(Observers.class);

    private final List<RunListener> listeners;

    Observers(List<CommandObserver> observers, Attempt attempt) {
        listeners = observers.stream().map(observer -> observer.follow(attempt)).toList();
    }

    @Override
    public void output(RunListener.Stream stream, String text) {
        tell(listener -> listener.output(stream, text));
    }

    @Override
    public void ended(@Nullable Usage usage) {
        tell(listener -> listener.ended(usage));
    }

    private void tell(Consumer<RunListener> news) {
        for (RunListener listener : listeners) {
            try {
                news.accept(listener);
            } catch (RuntimeException e) {
                log.warn("A command's output or usage was not recorded: {}", e.toString());
            }
        }
    }
}
