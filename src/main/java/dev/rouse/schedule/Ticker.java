package dev.rouse.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.concurrent.BackgroundLoop;
import dev.rouse.database.AfterCommit;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.problem.Problem;
import dev.rouse.source.SendError;
import dev.rouse.source.SourceSender;
import dev.rouse.trigger.SendRequest;
import dev.rouse.web.Problems;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * The job that fires due ticks. Every node runs it. One transaction locks a schedule, sends its tick or records it as
 * skipped, and moves the schedule on, so a tick is dealt with exactly once whichever node fails at whichever moment.
 */
@Component
class Ticker {

    private record Firing(Schedule schedule, Instant tick, SendRequest request) {}

    private static final int SCHEDULES_PER_COMMIT = 500;
    private static final int DELIVERIES_PER_COMMIT = 5_000;

    /** What a workflow or a topic counts as, since its cost is not known beforehand. */
    private static final int UNKNOWN_DELIVERIES = 250;

    private static final Duration POLL = Duration.ofMillis(500);
    private static final Duration WHILE_BUSY = Duration.ofMillis(25);

    // Any tick is a little late, and that is not downtime, whatever catch_up says.
    private static final Duration LEAST_GRACE = Duration.ofSeconds(1);
    private static final Duration MOST_GRACE = Duration.ofSeconds(5);

    private final ScheduleStore store;
    private final SourceSender sender;
    private final SkippedTicks skipped;
    private final RetryingTransactions transactions;
    private final DatabaseClock clock;
    private final BackgroundLoop loop;
    private final BackgroundLoop helper;
    private volatile @Nullable Instant runningSince;
    private volatile boolean isCrowded;

    Ticker(
            ScheduleStore store,
            SourceSender sender,
            SkippedTicks skipped,
            RetryingTransactions transactions,
            DatabaseClock clock,
            BackgroundJobs jobs) {
        this.store = store;
        this.sender = sender;
        this.skipped = skipped;
        this.transactions = transactions;
        this.clock = clock;
        this.loop = jobs.loop("schedules", this::step);
        // When many ticks fall on one moment, one thread fills in templates while the other waits for the database.
        this.helper = jobs.loop("schedules-helper", () -> isCrowded ? fireDueOrRest() : BackgroundLoop.UNTIL_WOKEN);
    }

    void wakeAfterCommit() {
        AfterCommit.run(loop::wake);
    }

    private Duration step() {
        runningSince = requireNonNullElse(runningSince, clock.instant());
        Duration untilDue = store.earliestTick()
                .map(tick -> Duration.between(clock.instant(), tick))
                .orElse(POLL);
        if (untilDue.compareTo(Duration.ZERO) > 0) {
            return Collections.min(List.of(untilDue, POLL));
        }
        return fireDueOrRest();
    }

    private Duration fireDueOrRest() {
        try {
            return fireDue() ? Duration.ZERO : WHILE_BUSY;
        } catch (Problem overloaded) {
            return WHILE_BUSY;
        }
    }

    private boolean fireDue() {
        List<Schedule> taken = new ArrayList<>();
        Optional<SendError> error = tryInTransaction(() -> {
            Instant now = clock.instant();
            taken.clear();
            taken.addAll(store.lockDue(now, SCHEDULES_PER_COMMIT));
            isCrowded = taken.size() == SCHEDULES_PER_COMMIT;
            if (isCrowded) {
                helper.wake();
            }
            return fire(taken, now, null);
        });
        if (error.isPresent()) {
            // One schedule's fault must not hold up the others.
            taken.stream()
                    .map(Schedule::name)
                    .forEach(name -> tryInTransaction(() -> fireAlone(name, null))
                            .ifPresent(own -> transactions.inTransaction(() -> fireAlone(name, own))));
        }
        return !taken.isEmpty();
    }

    /** Throws a transient fault, after which the ticks are still due, and returns any other. */
    private Optional<SendError> tryInTransaction(Supplier<Integer> work) {
        try {
            transactions.inTransaction(work);
            return Optional.empty();
        } catch (RuntimeException e) {
            Problem problem = Problems.of(e);
            if (SendError.isTransient(problem)) {
                throw e;
            }
            return Optional.of(SendError.of(problem));
        }
    }

    private int fireAlone(String name, @Nullable SendError error) {
        Optional<Schedule> schedule = store.lock(name);
        Instant now = clock.instant();
        return fire(
                schedule.filter(found -> !found.paused() && !found.nextAt().isAfter(now)).stream()
                        .toList(),
                now,
                error);
    }

    /**
     * @param error what sending these ticks has just failed with
     * @return how many of the schedules were moved on
     */
    private int fire(List<Schedule> due, Instant now, @Nullable SendError error) {
        if (due.isEmpty()) {
            return 0;
        }
        Set<String> busy = store.withOpenRun(due.stream()
                .filter(schedule -> schedule.spec().overlap() == ScheduleSpec.Overlap.SKIP)
                .toList());
        List<Schedule> moved = new ArrayList<>();
        List<Firing> firings = new ArrayList<>();
        int deliveries = 0;
        for (Iterator<Schedule> rest = due.iterator(); rest.hasNext() && deliveries < DELIVERIES_PER_COMMIT; ) {
            Schedule before = rest.next();
            Timing timing = before.spec().timing();
            Timing.Due ticks = timing.due(before.nextAt(), now);
            Schedule schedule = before.withNext(timing.after(ticks.latest()));
            if (skip(schedule, ticks, busy, now)) {
                moved.add(schedule);
                continue;
            }
            SendError refusal = error == null ? addFiring(schedule, ticks.latest(), firings) : error;
            if (refusal == null) {
                int named = SourceSender.namedRecipients(
                                firings.get(firings.size() - 1).request())
                        .size();
                deliveries += named == 0 ? UNKNOWN_DELIVERIES : named;
            } else {
                skipped.recordFailure(schedule, ticks.latest(), refusal);
                moved.add(schedule.withError(refusal));
            }
        }
        Iterator<SourceSender.Result> sent =
                sender.sendAll(firings.stream().map(Firing::request).toList()).iterator();
        firings.forEach(firing -> moved.add(after(firing.schedule(), firing.tick(), sent.next(), now)));
        store.update(moved);
        return moved.size();
    }

    /** The schedule with this as its last run, unless the workflow's own overlap has skipped it. */
    Schedule after(Schedule schedule, Instant tick, SourceSender.Result result, Instant now) {
        if (!result.added() && result.sent().workflowId() != null) {
            skipped.record(schedule, SkippedTicks.Reason.OVERLAP, Timing.Ticks.one(tick));
            return schedule;
        }
        return schedule.withRun(ScheduleView.Run.of(tick, now, result.sent()));
    }

    /** Records the ticks that are not to run, and says whether the latest is among them. */
    private boolean skip(Schedule schedule, Timing.Due ticks, Set<String> busy, Instant now) {
        if (isTooLate(schedule, ticks.latest(), now)) {
            skipped.record(schedule, SkippedTicks.Reason.MISSED, ticks.all());
            return true;
        }
        if (ticks.earlier() != null) {
            skipped.record(schedule, SkippedTicks.Reason.MISSED, ticks.earlier());
        }
        if (busy.contains(schedule.name())) {
            skipped.record(schedule, SkippedTicks.Reason.OVERLAP, Timing.Ticks.one(ticks.latest()));
            return true;
        }
        return false;
    }

    private boolean isTooLate(Schedule schedule, Instant tick, Instant now) {
        Duration grace = tick.isBefore(requireNonNull(runningSince)) ? LEAST_GRACE : MOST_GRACE;
        Duration age = Duration.between(tick, now);
        return age.compareTo(grace) >= 0
                && age.compareTo(requireNonNull(schedule.spec().catchUp())) >= 0;
    }

    /** Null, unless the tick cannot be sent. */
    private @Nullable SendError addFiring(Schedule schedule, Instant tick, List<Firing> firings) {
        try {
            SendRequest request = schedule.spec().requestFor(schedule.name(), "schedule", tick);
            sender.checkAgents(request);
            firings.add(new Firing(schedule, tick, request));
            return null;
        } catch (Problem problem) {
            if (SendError.isTransient(problem)) {
                throw problem;
            }
            return SendError.of(problem);
        }
    }
}
