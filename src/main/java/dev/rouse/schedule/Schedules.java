package dev.rouse.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.json.JsonErrors;
import dev.rouse.problem.Problem;
import dev.rouse.settings.Settings;
import dev.rouse.source.SendTemplate;
import dev.rouse.source.SourceKind;
import dev.rouse.source.SourceSender;
import dev.rouse.source.SourceStore;
import dev.rouse.source.Sources;
import dev.rouse.trigger.SendRequest;
import dev.rouse.workflow.plan.Overlap;
import dev.rouse.workflow.plan.WorkflowRequest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import tools.jackson.databind.JsonNode;

/** What the admin does with schedules. */
@Service
public class Schedules extends Sources<ScheduleSpec, ScheduleView> {

    private static final int TICKS_SHOWN = 5;

    private final ScheduleStore store;
    private final SourceSender sender;
    private final SkippedTicks skipped;
    private final Ticker ticker;
    private final RetryingTransactions transactions;
    private final DatabaseClock clock;

    Schedules(
            SourceStore sources,
            ScheduleStore store,
            SourceSender sender,
            SkippedTicks skipped,
            Ticker ticker,
            RetryingTransactions transactions,
            DatabaseClock clock) {
        super(SourceKind.SCHEDULE, ScheduleSpec.class, sources, sender);
        this.store = store;
        this.sender = sender;
        this.skipped = skipped;
        this.ticker = ticker;
        this.transactions = transactions;
        this.clock = clock;
    }

    public ScheduleView pause(Caller caller, String name) {
        return change(caller, name, schedule -> schedule.withPaused(true));
    }

    public ScheduleView resume(Caller caller, String name) {
        return change(
                caller,
                name,
                schedule -> schedule.paused()
                        ? skipDue(schedule, schedule.spec().timing()).withPaused(false)
                        : schedule);
    }

    /** Sends now, even while the schedule is paused or its last run is open, and leaves its ticks as they are. */
    public ScheduleView run(Caller caller, String name) {
        // Outside the transaction, so that a replay has the same source id.
        Instant now = clock.instant();
        return change(caller, name, schedule -> {
            SendRequest request = schedule.spec().requestFor(schedule.name(), "run", now);
            sender.checkAgents(request);
            return ticker.after(schedule, now, sender.sendAll(List.of(request)).get(0), now);
        });
    }

    List<Instant> preview(Caller caller, Timing timing, @Nullable Instant after, @Nullable Integer count) {
        caller.requireAdmin();
        return timing.from(
                after == null ? firstTick(timing) : timing.after(after), requireNonNullElse(count, TICKS_SHOWN));
    }

    @Override
    protected SendTemplate parse(ScheduleSpec spec) {
        return parse(spec, firstTick(spec.timing()));
    }

    /** Refuses the mistakes in rouse.yaml that show without a database. */
    public static void check(Settings settings) {
        settings.schedules()
                .forEach((name, json) -> settings.check("schedules." + name, () -> {
                    Agent.newName(name);
                    ScheduleSpec spec = JsonErrors.read(json, ScheduleSpec.class);
                    return parse(spec, spec.timing().after(Instant.now()));
                }));
    }

    private static SendTemplate parse(ScheduleSpec spec, Instant first) {
        SendTemplate template = spec.template();
        if (template.statedSourceId().isPresent()) {
            throw Problem.invalid(
                    template.field() + ".source_id", "is made from the schedule's name and the tick; leave it out");
        }
        // Unlike a hook's, a schedule's references have values that can be tried out.
        SendRequest request = spec.requestFor("name", "schedule", first);
        if (request instanceof WorkflowRequest workflow
                && workflow.overlap() == Overlap.REPLACE
                && spec.overlap() == ScheduleSpec.Overlap.SKIP) {
            throw Problem.invalid(
                    "overlap", "must be allow, or the tick that is to replace a running workflow would be skipped");
        }
        return template;
    }

    @Override
    protected Map<String, JsonNode> declarations(Settings settings) {
        return settings.schedules();
    }

    @Override
    protected void changed(String name, @Nullable ScheduleSpec before, @Nullable ScheduleSpec after) {
        if (after != null && (before == null || !after.ticksLike(before))) {
            if (before != null) {
                skipDue(store.lock(name).orElseThrow(), before.timing());
            }
            store.begin(name, firstTick(after.timing()));
            ticker.wakeAfterCommit();
        }
    }

    @Override
    protected ScheduleView view(String name, ScheduleSpec spec, boolean declared, ResultSet row) throws SQLException {
        Schedule schedule = Schedule.read(row, spec);
        List<Instant> next = schedule.paused() ? List.of() : spec.timing().from(schedule.nextAt(), TICKS_SHOWN);
        return new ScheduleView(name, spec, declared, schedule.paused(), next, schedule.last(), schedule.lastError());
    }

    @Override
    protected String nameOf(ScheduleView view) {
        return view.name();
    }

    private ScheduleView change(Caller caller, String name, UnaryOperator<Schedule> change) {
        caller.requireAdmin();
        return transactions.inTransaction(() -> {
            Schedule schedule = store.lock(Agent.normalize(name)).orElseThrow(() -> Problem.notFound("schedule", name));
            store.update(List.of(change.apply(schedule)));
            ticker.wakeAfterCommit();
            return get(caller, name);
        });
    }

    private Schedule skipDue(Schedule schedule, Timing timing) {
        Instant now = clock.instant();
        if (schedule.nextAt().isAfter(now)) {
            return schedule;
        }
        Timing.Ticks ticks = timing.due(schedule.nextAt(), now).all();
        skipped.record(schedule, schedule.paused() ? SkippedTicks.Reason.PAUSED : SkippedTicks.Reason.CHANGED, ticks);
        return schedule.withNext(timing.after(ticks.last()));
    }

    private Instant firstTick(Timing timing) {
        return timing.after(clock.instant().truncatedTo(ChronoUnit.SECONDS));
    }
}
