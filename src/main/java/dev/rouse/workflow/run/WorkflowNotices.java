package dev.rouse.workflow.run;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.database.AfterCommit;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.Priority;
import dev.rouse.delivery.alert.Alert;
import dev.rouse.delivery.alert.AlertType;
import dev.rouse.delivery.alert.Alerts;
import dev.rouse.delivery.queue.Events;
import dev.rouse.delivery.queue.Notices;
import dev.rouse.json.EnumNames;
import dev.rouse.json.RawJson;
import dev.rouse.web.LongPolls;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Notifies the activity feed, the starter and long polls, within the transaction that changes the workflow. */
@Component
public class WorkflowNotices {

    /** @param cause the first error of a workflow that failed */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    private record Payload(
            UUID workflowId,
            @Nullable String name,
            int continuedFailures,
            @JsonUnwrapped @Nullable TaskError cause,
            @Nullable UUID replacedBy,
            @Nullable RawJson output) {

        Payload with(@Nullable RawJson value) {
            return new Payload(workflowId, name, continuedFailures, cause, replacedBy, value);
        }
    }

    private record Skip(@Nullable String name, @Nullable String sourceId, UUID runningWorkflowId) {}

    private final Notices notices;
    private final Alerts alerts;
    private final Events events;
    private final Agents agents;
    private final LongPolls longPolls;

    WorkflowNotices(Notices notices, Alerts alerts, Events events, Agents agents, LongPolls longPolls) {
        this.notices = notices;
        this.alerts = alerts;
        this.events = events;
        this.agents = agents;
        this.longPolls = longPolls;
    }

    public void started(WorkflowRow row) {
        addEvent("workflow_started", row);
    }

    void retried(WorkflowRow row) {
        addEvent("workflow_retried", row);
    }

    /** Names the start that was skipped, and the workflow that runs in its place. */
    void skipped(WorkflowRow running, @Nullable String name, @Nullable String sourceId) {
        events.add(
                "workflow_skipped", running.starterId(), running.threadKey(), new Skip(name, sourceId, running.id()));
    }

    void ended(WorkflowRow row, @Nullable RawJson output) {
        String type = "workflow_" + EnumNames.of(row.state());
        Payload payload = addEvent(type, row);
        if (row.state() != WorkflowState.CANCELED) {
            Agent starter = agents.get(row.starterId());
            Message message = message(type, row.summary(starter.name()), payload.with(output));
            notices.send(List.of(new Notices.Notice(
                    starter,
                    starter.wakesOnNotice(),
                    message,
                    "workflow:" + row.id() + ":" + row.round(),
                    row.lineage().next(row.id()))));
            if (row.state() == WorkflowState.FAILED) {
                alerts.raise(starter, List.of(Alert.of(AlertType.WORKFLOW_FAILED, message)));
            }
        }
        AfterCommit.run(() -> longPolls.signal(row.id()));
    }

    private Payload addEvent(String type, WorkflowRow row) {
        WorkflowSummary workflow = row.summary(agents.nameOf(row.starterId()));
        TaskError cause = row.state() == WorkflowState.FAILED ? row.errors().get(0) : null;
        var payload = new Payload(
                workflow.id(), workflow.name(), workflow.continuedFailures(), cause, row.replacedBy(), null);
        events.add(type, row.starterId(), workflow.threadKey(), payload);
        return payload;
    }

    private static Message message(String type, WorkflowSummary workflow, Payload payload) {
        String subject = "Workflow %s %s"
                .formatted(requireNonNullElse(workflow.name(), workflow.id()), EnumNames.of(workflow.state()));
        String details = details(payload);
        return new Message(
                type,
                details.isEmpty() ? Priority.NORMAL : Priority.HIGH,
                workflow.threadKey(),
                subject,
                subject + details,
                RawJson.of(payload));
    }

    /** Empty if all went well. */
    private static String details(Payload payload) {
        TaskError cause = payload.cause();
        if (cause != null) {
            return (cause.task() == null ? "" : " at task " + cause.task()) + ": " + cause.error();
        }
        int continued = payload.continuedFailures();
        return continued == 0
                ? ""
                : " with %d continued %s".formatted(continued, continued == 1 ? "failure" : "failures");
    }
}
