package dev.rouse.hook;

import dev.rouse.database.Rows;
import dev.rouse.delivery.TraceContext;
import dev.rouse.problem.Problem;
import dev.rouse.source.Sent;
import dev.rouse.source.SourceSender;
import dev.rouse.trigger.SendRequest;
import dev.rouse.trigger.TriggerRequest;
import dev.rouse.web.Problems;
import dev.rouse.web.RequestThreads;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Sends a hook's trigger or workflow once for each event. The event's id is the source id, which is unique for each
 * sender. But a provider gives the same id to two hooks, and may change an event's body when it sends it again. So what
 * a hook sends is marked with its name, in the trace state, and that tells the two cases apart.
 */
@Component
class HookSender {

    private static final String ORIGINAL = "select id, traceparent, tracestate from %s where %s = ? and source_id = ?";

    private record Original(UUID id, TraceContext trace) {}

    private final SourceSender sender;
    private final RequestThreads threads;
    private final JdbcClient jdbc;

    HookSender(SourceSender sender, RequestThreads threads, JdbcClient jdbc) {
        this.sender = sender;
        this.threads = threads;
        this.jdbc = jdbc;
    }

    CompletableFuture<HookOutcome> send(Hook hook, RequestValues values, @Nullable String eventId) {
        return send(
                hook,
                hook.template().fill(values::get, eventId),
                () -> hook.template().fill(values::get, eventId + "@" + hook.name()));
    }

    /** @param withOwnId the request again, under a source id that no other hook has */
    private CompletableFuture<HookOutcome> send(
            Hook hook, SendRequest request, @Nullable Supplier<SendRequest> withOwnId) {
        return CompletableFuture.completedFuture(request)
                .thenCompose(filled -> sender.send(filled, TraceContext.ofHook(hook.name())))
                .thenApply(result -> HookOutcome.of(
                        result.added() ? HookOutcome.Kind.STARTED : HookOutcome.Kind.REPEATED, result.sent()))
                .exceptionallyComposeAsync(
                        fault -> recover(hook, request, withOwnId, Problems.of(fault)), threads.executor());
    }

    private CompletableFuture<HookOutcome> recover(
            Hook hook, SendRequest request, @Nullable Supplier<SendRequest> withOwnId, Problem refusal) {
        if (!refusal.code().equals("source_id_reused")) {
            throw refusal;
        }
        boolean isTrigger = request instanceof TriggerRequest;
        Optional<UUID> own = jdbc.sql(
                        isTrigger
                                ? ORIGINAL.formatted("trigger", "sender_id")
                                : ORIGINAL.formatted("workflow", "starter_id"))
                .param(sender.ownerOf(request.from()).id())
                .param(request.sourceId())
                .query((row, number) -> new Original(
                        Rows.id(row, "id"),
                        new TraceContext(row.getString("traceparent"), row.getString("tracestate"))))
                .optional()
                .filter(original -> original.trace().hasSameHookAs(TraceContext.ofHook(hook.name())))
                .map(Original::id);
        if (own.isPresent()) {
            Sent sent = isTrigger ? new Sent(own.get(), null) : new Sent(null, own.get());
            return CompletableFuture.completedFuture(HookOutcome.of(HookOutcome.Kind.REPEATED, sent));
        }
        if (withOwnId == null) {
            throw refusal;
        }
        return send(hook, withOwnId.get(), null);
    }
}
