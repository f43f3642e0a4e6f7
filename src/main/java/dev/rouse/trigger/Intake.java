package dev.rouse.trigger;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.database.ConnectionPools;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Ids;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.delivery.Lineage;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.NewDelivery;
import dev.rouse.delivery.Origin;
import dev.rouse.delivery.Trigger;
import dev.rouse.delivery.api.DeliveryView;
import dev.rouse.delivery.queue.Chains;
import dev.rouse.delivery.queue.StalePlanException;
import dev.rouse.delivery.queue.TriggerWriter;
import dev.rouse.delivery.queue.Triggers;
import dev.rouse.dispatch.Acceptor;
import dev.rouse.dispatch.GroupCommitter;
import dev.rouse.dispatch.Submission;
import dev.rouse.json.Checks;
import dev.rouse.problem.Problem;
import dev.rouse.web.RequestThreads;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Accepts triggers. Nothing is answered before it is committed, and nothing repeated runs twice. */
@Service
public class Intake {

    static final int MAX_DELIVERIES = 10_000;

    /** @param added whether the request stored anything new */
    public record Accepted(TriggerView trigger, boolean added) {}

    /**
     * @param to the recipients that the sender named
     * @param isNew false if the trigger is already known to be a repeat
     * @param inheritsThread it names no thread, and so is in that of the attempt that sends it
     */
    private record Draft(
            Trigger trigger,
            String from,
            Collection<String> to,
            List<Agent> recipients,
            boolean isNew,
            boolean inheritsThread) {

        /** The first field in which a repeat differs. Another attempt may repeat it from another thread. */
        Optional<String> differenceFrom(Trigger original) {
            Message message = inheritsThread
                    ? trigger.message().inThread(original.message().threadKey())
                    : trigger.message();
            return original.differenceFrom(
                    Trigger.of(trigger.id(), trigger.origin(), message, trigger.options(), trigger.createdAt()));
        }

        Submission submission() {
            return new Submission(trigger, recipients);
        }
    }

    private final Addressing addressing;
    private final GroupCommitter committer;
    private final Acceptor acceptor;
    private final ConnectionPools pools;
    private final TriggerWriter writer;
    private final Triggers triggers;
    private final Chains chains;
    private final TriggerReader reader;
    private final Agents agents;
    private final RetryingTransactions transactions;
    private final RequestThreads threads;
    private final DatabaseClock clock;

    Intake(
            Addressing addressing,
            GroupCommitter committer,
            Acceptor acceptor,
            ConnectionPools pools,
            TriggerWriter writer,
            Triggers triggers,
            Chains chains,
            TriggerReader reader,
            Agents agents,
            RetryingTransactions transactions,
            RequestThreads threads,
            DatabaseClock clock) {
        this.addressing = addressing;
        this.committer = committer;
        this.acceptor = acceptor;
        this.pools = pools;
        this.writer = writer;
        this.triggers = triggers;
        this.chains = chains;
        this.reader = reader;
        this.agents = agents;
        this.transactions = transactions;
        this.threads = threads;
        this.clock = clock;
    }

    /** Shares its commit with concurrent requests, unless it is large or the limits of its chain may yet refuse it. */
    public CompletableFuture<Accepted> accept(SendContext context, TriggerRequest request) {
        Draft draft = draft(context, request, chains::placeOf, addressing.inheritedThread(context), null);
        if (Chains.isLimited(draft.trigger().origin().lineage())
                || draft.submission().isBroadcast()) {
            return CompletableFuture.completedFuture(
                    acceptTogether(context, List.of(request), index -> "").get(0));
        }
        Supplier<Accepted> repeated = () -> transactions.inTransaction(() -> repeat(draft, TriggerReader.RESULT_BYTES));
        if (!draft.isNew()) {
            return CompletableFuture.completedFuture(repeated.get());
        }
        return committer
                .submit(draft.submission(), () -> addressing.recipients(context.caller(), request))
                .thenCompose(stored -> !stored.isEmpty()
                        ? CompletableFuture.completedFuture(fresh(draft, stored))
                        : CompletableFuture.supplyAsync(repeated, threads.executor()));
    }

    /** All or nothing, so it has a transaction of its own. */
    public List<Accepted> acceptAll(SendContext context, List<TriggerRequest> requests) {
        return acceptTogether(context, requests, index -> "triggers[" + index + "]");
    }

    /** For triggers whose senders have their ids already. The caller has a transaction, and plans again if need be. */
    void acceptAs(List<UUID> ids, List<TriggerRequest> requests) {
        store(drafts(SendContext.by(Caller.ADMIN), requests, index -> "", ids::get), index -> "");
    }

    /** @param placeInBody what a refusal calls the request with this index */
    private List<Accepted> acceptTogether(
            SendContext context, List<TriggerRequest> requests, IntFunction<String> placeInBody) {
        return StalePlanException.replanning(() -> {
            List<Draft> drafts = drafts(context, requests, placeInBody, index -> null);
            return pools.asDispatch(() -> transactions.inTransaction(() -> store(drafts, placeInBody)));
        });
    }

    private List<Draft> drafts(
            SendContext context,
            List<TriggerRequest> requests,
            IntFunction<String> placeInBody,
            IntFunction<@Nullable UUID> givenId) {
        Map<Chains.Clues, Lineage> places = new HashMap<>();
        Function<Chains.Clues, Lineage> placeOf = clues -> places.computeIfAbsent(clues, chains::placeOf);
        InheritedThread inherited = addressing.inheritedThread(context);
        List<Draft> drafts = new ArrayList<>();
        int deliveries = 0;
        for (TriggerRequest request : requests) {
            int index = drafts.size();
            Draft draft = at(
                    placeInBody.apply(index), () -> draft(context, request, placeOf, inherited, givenId.apply(index)));
            drafts.add(draft);
            deliveries += draft.recipients().size();
            Checks.count("triggers", deliveries, MAX_DELIVERIES, "deliveries or more");
        }
        return drafts;
    }

    private List<Accepted> store(List<Draft> drafts, IntFunction<String> placeInBody) {
        Map<UUID, List<NewDelivery>> stored = acceptor.accept(
                drafts.stream().filter(Draft::isNew).map(Draft::submission).toList());
        var accepted = new Accepted[drafts.size()];
        for (int i : inLockOrder(drafts)) {
            Draft draft = drafts.get(i);
            List<NewDelivery> deliveries = stored.get(draft.trigger().id());
            accepted[i] = at(placeInBody.apply(i), () -> {
                if (deliveries == null) {
                    return repeat(draft, TriggerReader.RESULT_BYTES / drafts.size());
                }
                chains.admit(draft.trigger().origin().lineage(), deliveries.size());
                return fresh(draft, deliveries);
            });
        }
        return List.of(accepted);
    }

    /** @param givenId one that the sender has been told already */
    private Draft draft(
            SendContext context,
            TriggerRequest request,
            Function<Chains.Clues, Lineage> placeOf,
            @Nullable InheritedThread inherited,
            @Nullable UUID givenId) {
        addressing.requirePermission(context.caller(), request.namedRecipients());
        Origin origin = addressing.origin(context, request, placeOf);
        Instant now = givenId == null ? clock.instant() : Ids.mintedAt(givenId);
        InheritedThread thread = request.threadKey() == null ? inherited : null;
        Message message = thread == null ? request.message() : request.message().inThread(thread.keyFor(request));
        Trigger trigger =
                Trigger.of(givenId == null ? Ids.next(now) : givenId, origin, message, request.options(now), now);
        Optional<List<Agent>> recipients =
                recipientsUnlessRepeated(trigger, () -> addressing.recipients(context.caller(), request));
        return new Draft(
                trigger,
                agents.nameOf(origin.senderId()),
                request.namedRecipients(),
                recipients.orElse(List.of()),
                recipients.isPresent(),
                thread != null);
    }

    /** Most repeats are found by the insert. These are the two kinds that would not be. */
    private Optional<List<Agent>> recipientsUnlessRepeated(Trigger trigger, Supplier<List<Agent>> lookUp) {
        if (trigger.origin().namedTrigger().isPresent()
                && triggers.lockOriginalOf(trigger).isPresent()) {
            return Optional.empty();
        }
        try {
            return Optional.of(lookUp.get());
        } catch (Problem goneOrFull) {
            if (trigger.origin().sourceId() == null
                    || triggers.lockOriginalOf(trigger).isEmpty()) {
                throw goneOrFull;
            }
            return Optional.empty();
        }
    }

    private static Accepted fresh(Draft draft, List<NewDelivery> stored) {
        List<DeliveryView> deliveries = stored.stream()
                .map(delivery -> DeliveryView.of(delivery, draft.from()))
                .toList();
        return new Accepted(TriggerView.of(draft.trigger(), draft.from(), deliveries), true);
    }

    /** Answers with the stored trigger, after adding the named recipients that it lacks. */
    private Accepted repeat(Draft draft, int resultBytes) {
        // Retention may have taken the original this very moment; the sender's next try then stores a new one.
        Trigger original = triggers.lockOriginalOf(draft.trigger()).orElseThrow(Problem::saturated);
        draft.differenceFrom(original).ifPresent(field -> {
            throw Problem.unprocessable(
                            "source_id_reused",
                            "already names trigger %s, which has another %s".formatted(original.id(), field))
                    .in("source_id");
        });
        TriggerView stored = reader.view(Caller.ADMIN, original, resultBytes);
        Set<String> served = Set.copyOf(stored.to());
        List<Agent> missing = addressing.recipients(
                draft.to().stream().filter(name -> !served.contains(name)).toList());
        if (missing.isEmpty()) {
            // A write that was replayed after a lost reply meets its own trigger, and so does a topic that has no
            // subscriber.
            return new Accepted(stored, original.id().equals(draft.trigger().id()));
        }
        Checks.count(
                "to",
                served.size() + missing.size(),
                TriggerRequest.MAX_RECIPIENTS,
                "recipients with the earlier ones");
        chains.admit(original.origin().lineage(), missing.size());
        writer.write(
                List.of(),
                missing.stream().map(agent -> writer.address(original, agent)).toList());
        return new Accepted(reader.view(Caller.ADMIN, original, resultBytes), true);
    }

    /** A repeat locks its original, so two batches in opposite orders would deadlock. */
    private static List<Integer> inLockOrder(List<Draft> drafts) {
        return IntStream.range(0, drafts.size())
                .boxed()
                .sorted(Comparator.comparing(i -> drafts.get(i).trigger().origin(), Origin.KEY_ORDER))
                .toList();
    }

    private static <T> T at(String placeInBody, Supplier<T> step) {
        try {
            return step.get();
        } catch (Problem problem) {
            throw problem.in(placeInBody);
        }
    }
}
