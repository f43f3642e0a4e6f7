package dev.rouse.hook;

import dev.rouse.access.Secrets;
import dev.rouse.database.DatabaseClock;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.source.SendError;
import dev.rouse.web.Problems;
import dev.rouse.web.RequestThreads;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Component;

/** Takes a request to a hook through its steps: verify, count, parse, test the condition, fill in, send. */
@Component
class HookIntake {

    /** Leaves room in a source id for the name of a hook. */
    private static final Pattern PLAIN_ID = Pattern.compile("[ -~]{1,135}");

    private final HookCache hooks;
    private final HookRates rates;
    private final HookSender sender;
    private final HookFailures failures;
    private final RecentRequests recent;
    private final RequestThreads threads;
    private final DatabaseClock clock;

    HookIntake(
            HookCache hooks,
            HookRates rates,
            HookSender sender,
            HookFailures failures,
            RecentRequests recent,
            RequestThreads threads,
            DatabaseClock clock) {
        this.hooks = hooks;
        this.rates = rates;
        this.sender = sender;
        this.failures = failures;
        this.recent = recent;
        this.threads = threads;
        this.clock = clock;
    }

    Hook find(String name) {
        return hooks.find(name).orElseThrow(() -> Problem.notFound("hook", name));
    }

    /** Completes once whatever the request leads to is committed. What follows must not block. */
    CompletableFuture<ResponseEntity<?>> accept(Hook hook, HookRequest request) {
        Provider provider = hook.provider();
        if (provider.isUnsignedProbe(request)) {
            return CompletableFuture.completedFuture(ResponseEntity.ok().build());
        }
        provider.verify(request, clock.instant());
        rates.admit(hook);
        RawJson body;
        try {
            body = HookBodies.parse(request);
        } catch (Problem unreadable) {
            RawJson text = HookBodies.asText(request);
            String eventId = asSourceId(provider.eventId(request, text));
            HookOutcome failed = failures.keep(hook, request, text, eventId, SendError.of(unreadable));
            return CompletableFuture.completedFuture(provider.reply(record(hook, eventId, failed)));
        }
        var values = new RequestValues(request, body, hook.references());
        Optional<String> stated = hook.template().sourceIdIn(values::get);
        String eventId = asSourceId(stated.isPresent() ? stated.get() : provider.eventId(request, body));
        Optional<ResponseEntity<?>> handshake = provider.handshake(request, body);
        if (handshake.isPresent()) {
            record(hook, eventId, HookOutcome.of(HookOutcome.Kind.HANDSHAKE));
            return CompletableFuture.completedFuture(handshake.get());
        }
        return send(hook, request, values, eventId)
                .thenApply(outcome -> provider.reply(record(hook, eventId, outcome)));
    }

    private CompletableFuture<HookOutcome> send(
            Hook hook, HookRequest request, RequestValues values, @Nullable String eventId) {
        if (!hook.wants(values)) {
            return CompletableFuture.completedFuture(HookOutcome.of(HookOutcome.Kind.IGNORED));
        }
        return CompletableFuture.completedFuture(values)
                .thenCompose(found -> sender.send(hook, found, eventId))
                .exceptionallyAsync(
                        fault -> {
                            Problem problem = Problems.of(fault);
                            if (SendError.isTransient(problem)) {
                                throw problem;
                            }
                            return failures.keep(hook, request, values.body(), eventId, SendError.of(problem));
                        },
                        threads.executor());
    }

    private HookOutcome record(Hook hook, @Nullable String eventId, HookOutcome outcome) {
        recent.add(hook.name(), new RecentRequests.Entry(clock.instant(), eventId, outcome));
        return outcome;
    }

    /** An id that a source id could not hold is hashed. */
    private static @Nullable String asSourceId(@Nullable String id) {
        if (id == null || id.isEmpty()) {
            return null;
        }
        return PLAIN_ID.matcher(id).matches() ? id : Secrets.hash(id);
    }
}
