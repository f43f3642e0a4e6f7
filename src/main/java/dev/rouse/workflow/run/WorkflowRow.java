package dev.rouse.workflow.run;

import dev.rouse.delivery.Lineage;
import dev.rouse.delivery.Origin;
import dev.rouse.delivery.TraceContext;
import dev.rouse.json.EnumNames;
import dev.rouse.json.Json;
import dev.rouse.workflow.plan.Overlap;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A workflow without its plan, input and output, which are large. Its row lock serializes all changes. */
@Entity
@Table(name = "workflow")
public class WorkflowRow {

    @Id
    private UUID id;

    private Instant createdAt;
    private @Nullable Instant endedAt;

    @SuppressWarnings("UnusedVariable") // The scheduler's query reads it.
    private @Nullable Instant dueAt;

    private int starterId;
    private @Nullable UUID chainId;
    private int hops;
    private int round;
    private int continuedFailures;
    private String state;
    private @Nullable String sourceId;
    private @Nullable String name;
    private @Nullable String threadKey;
    private @Nullable String traceparent;
    private @Nullable String tracestate;
    private String errors;
    private String overlap;
    private @Nullable UUID replacedBy;

    protected WorkflowRow() {}

    public UUID id() {
        return id;
    }

    public int starterId() {
        return starterId;
    }

    public int round() {
        return round;
    }

    public WorkflowState state() {
        return EnumNames.parse(state, WorkflowState.class);
    }

    public boolean hasEnded() {
        return endedAt != null;
    }

    public List<TaskError> errors() {
        return List.of(Json.read(errors, TaskError[].class));
    }

    public Overlap overlap() {
        return EnumNames.parse(overlap, Overlap.class);
    }

    public @Nullable UUID replacedBy() {
        return replacedBy;
    }

    @Nullable
    String threadKey() {
        return threadKey;
    }

    void replacedBy(UUID newer) {
        replacedBy = newer;
    }

    Lineage lineage() {
        return new Lineage(chainId, hops);
    }

    Origin originOfTasks() {
        return new Origin(starterId, null, lineage(), new TraceContext(traceparent, tracestate), id);
    }

    public WorkflowSummary summary(String from) {
        return new WorkflowSummary(id, name, from, sourceId, threadKey, state(), continuedFailures, createdAt, endedAt);
    }

    void dueAt(@Nullable Instant time) {
        dueAt = time;
    }

    void countContinuedFailure() {
        continuedFailures++;
    }

    void end(WorkflowState ending, List<TaskError> causes, Instant now) {
        state = EnumNames.of(ending);
        errors = Json.write(causes);
        endedAt = now;
        dueAt = null;
    }

    void reopen(Lineage askedAt, Instant now) {
        if (askedAt.isCaused()) {
            chainId = askedAt.chainId();
            hops = askedAt.hops();
        }
        state = EnumNames.of(WorkflowState.RUNNING);
        errors = "[]";
        replacedBy = null;
        endedAt = null;
        dueAt = now;
        round++;
    }
}
