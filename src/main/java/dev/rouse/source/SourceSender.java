package dev.rouse.source;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.delivery.Lineage;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.TraceContext;
import dev.rouse.delivery.queue.Notices;
import dev.rouse.problem.Problem;
import dev.rouse.trigger.Addressing;
import dev.rouse.trigger.Intake;
import dev.rouse.trigger.SendContext;
import dev.rouse.trigger.SendRequest;
import dev.rouse.trigger.TriggerRequest;
import dev.rouse.workflow.api.Workflows;
import dev.rouse.workflow.plan.Plan;
import dev.rouse.workflow.plan.TaskRequest;
import dev.rouse.workflow.plan.WorkflowRequest;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Hands what a source has filled in to the same intake as the API's requests, with the admin's rights. */
@Component
public class SourceSender {

    /** @param added false for a repeat, and for a workflow that its own {@code overlap} skips */
    public record Result(Sent sent, boolean added) {}

    private static final SendContext ADMIN = SendContext.by(Caller.ADMIN);

    private final Intake intake;
    private final Workflows workflows;
    private final Addressing addressing;
    private final Agents agents;
    private final Notices notices;

    SourceSender(Intake intake, Workflows workflows, Addressing addressing, Agents agents, Notices notices) {
        this.intake = intake;
        this.workflows = workflows;
        this.addressing = addressing;
        this.agents = agents;
        this.notices = notices;
    }

    /** Refuses the mistakes that show before the references have values. */
    public void check(SendTemplate template) {
        SendRequest sample = template.sample();
        addressing.origin(ADMIN, sample, clues -> Lineage.UNCAUSED);
        try {
            if (sample instanceof WorkflowRequest workflow) {
                check(workflow);
            } else {
                addressing.recipients(namedRecipients(sample).stream()
                        .filter(SourceSender::isKnown)
                        .toList());
            }
        } catch (Problem problem) {
            throw problem.in(template.field());
        }
    }

    /** Refuses a request whose sender or recipients are gone, before it can spoil a transaction that it shares. */
    public void checkAgents(SendRequest request) {
        addressing.origin(ADMIN, request, clues -> Lineage.UNCAUSED);
        addressing.recipients(namedRecipients(request));
    }

    /** Completes after the commit, which a trigger shares with concurrent ones. What follows must not block. */
    public CompletableFuture<Result> send(SendRequest request, TraceContext trace) {
        var context = new SendContext(Caller.ADMIN, null, trace);
        return request instanceof TriggerRequest trigger
                ? intake.accept(context, trigger).thenApply(SourceSender::result)
                : CompletableFuture.completedFuture(start(context, (WorkflowRequest) request));
    }

    /** Within the caller's transaction, with one statement for all the triggers. */
    public List<Result> sendAll(List<SendRequest> requests) {
        List<TriggerRequest> triggers = requests.stream()
                .filter(TriggerRequest.class::isInstance)
                .map(TriggerRequest.class::cast)
                .toList();
        Iterator<Intake.Accepted> accepted =
                (triggers.isEmpty() ? List.<Intake.Accepted>of() : intake.acceptAll(ADMIN, triggers)).iterator();
        List<Result> sent = new ArrayList<>();
        for (SendRequest request : requests) {
            sent.add(request instanceof WorkflowRequest workflow ? start(ADMIN, workflow) : result(accepted.next()));
        }
        return sent;
    }

    /** The agent that a source sends as, or the admin once that one is deleted. */
    public Agent ownerOf(@Nullable String from) {
        return agents.find(SourceSpec.orAdmin(from)).orElseGet(() -> agents.get(Caller.ADMIN.agentId()));
    }

    /** @param once a second notice with the same key is dropped */
    public void notify(Agent owner, Message notice, @Nullable String once) {
        notices.send(List.of(new Notices.Notice(owner, owner.wakesOnNotice(), notice, once, Lineage.UNCAUSED)));
    }

    public static List<String> namedRecipients(SendRequest request) {
        return request instanceof TriggerRequest trigger && trigger.to() != null ? trigger.to() : List.of();
    }

    private void check(WorkflowRequest workflow) {
        List<String> named = workflow.tasks().stream()
                .map(TaskRequest::agent)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        if (named.stream().allMatch(SourceSender::isKnown)) {
            workflows.validate(ADMIN, workflow);
        } else {
            Plan.of(workflow.tasks(), workflow.output());
            addressing.recipients(named.stream().filter(SourceSender::isKnown).toList());
        }
    }

    private static boolean isKnown(String agent) {
        return !agent.contains(ObjectTemplate.SAMPLE_TEXT);
    }

    private Result start(SendContext context, WorkflowRequest request) {
        Workflows.Started started = workflows.start(context, request);
        return new Result(new Sent(null, started.workflow().summary().id()), started.added());
    }

    private static Result result(Intake.Accepted accepted) {
        return new Result(new Sent(accepted.trigger().id(), null), accepted.added());
    }
}
