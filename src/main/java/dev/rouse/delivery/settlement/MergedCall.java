package dev.rouse.delivery.settlement;

import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.failure.Category;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** The deliveries of a running merged call. Each takes the call's outcome, under its own policy. */
record MergedCall(List<OpenDelivery> deliveries) {

    private static final Verdict CANCELED = Verdict.of(
            Category.INTERRUPTED,
            Progress.UNCERTAIN,
            "canceled",
            "The call that it was merged into was canceled while it ran");

    /** The transitions of the earlier deliveries, after that of the newest. Those that retry do so together. */
    List<Transition> follow(Transition newest, Function<Outcome, Transition> decide) {
        List<Transition> own = deliveries.stream()
                .filter(delivery -> !delivery.carriesOthers())
                .map(delivery -> decide.apply(outcomeFor(delivery, newest.outcome())))
                .toList();
        return Stream.concat(Stream.of(newest), own.stream())
                .map(Transition::nextAttemptAt)
                .filter(Objects::nonNull)
                .findFirst()
                .map(together -> own.stream()
                        .map(transition -> transition.retryingAt(together))
                        .toList())
                .orElse(own);
    }

    private static Outcome outcomeFor(OpenDelivery earlier, Outcome call) {
        if (call instanceof Outcome.Succeeded success) {
            return new Outcome.Succeeded(earlier, null, success.truncated());
        }
        if (call instanceof Outcome.Unsent) {
            return new Outcome.Unsent(earlier);
        }
        return new Outcome.Failed(earlier, call instanceof Outcome.Failed failed ? failed.verdict() : CANCELED);
    }
}
