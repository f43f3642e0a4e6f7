package dev.rouse.workflow.api;

import dev.rouse.access.Caller;
import dev.rouse.delivery.TraceContext;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import dev.rouse.trigger.SendContext;
import dev.rouse.workflow.plan.WorkflowRequest;
import dev.rouse.workflow.run.TaskState;
import dev.rouse.workflow.run.WorkflowState;
import dev.rouse.workflow.run.WorkflowSummary;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Workflows")
@RestController
@RequestMapping("/api/v1/workflows")
class WorkflowController {

    record Retry(@Nullable String causedBy) {}

    private final Workflows workflows;

    WorkflowController(Workflows workflows) {
        this.workflows = workflows;
    }

    @Operation(summary = "Start a workflow: 202 once it is committed, 200 for a repeat")
    @PostMapping
    ResponseEntity<WorkflowView> startWorkflow(
            Caller caller,
            @RequestHeader("Idempotency-Key") @Nullable String idempotencyKey,
            @RequestHeader @Nullable String traceparent,
            @RequestHeader @Nullable String tracestate,
            @RequestBody WorkflowRequest request) {
        Workflows.Started started = workflows.start(
                new SendContext(caller, idempotencyKey, TraceContext.ofHeaders(traceparent, tracestate)), request);
        return ResponseEntity.status(started.added() ? HttpStatus.ACCEPTED : HttpStatus.OK)
                .body(started.workflow());
    }

    @Operation(summary = "Check a plan without starting it")
    @PostMapping("/validate")
    Workflows.Validation validateWorkflow(Caller caller, @RequestBody WorkflowRequest request) {
        return workflows.validate(SendContext.by(caller), request);
    }

    @Operation(summary = "List workflows, newest first")
    @GetMapping
    Page<WorkflowSummary> listWorkflows(
            Caller caller,
            @RequestParam @Nullable WorkflowState state,
            @RequestParam(name = "thread_key") @Nullable String threadKey,
            @RequestParam @Nullable Integer limit,
            @RequestParam @Nullable String cursor) {
        return workflows.list(caller, state, threadKey, Paging.of(limit, cursor));
    }

    @Operation(summary = "Read a workflow with its tasks, waiting if asked until it has ended")
    @GetMapping("/{id}")
    CompletableFuture<WorkflowView> getWorkflow(
            Caller caller, @PathVariable String id, @RequestParam @Nullable Duration wait) {
        return workflows.get(caller, id, wait);
    }

    @Operation(summary = "List a task's instances with their deliveries and results, in source order")
    @GetMapping("/{id}/tasks/{task}/instances")
    Page<InstanceView> listInstances(
            Caller caller,
            @PathVariable String id,
            @PathVariable String task,
            @RequestParam @Nullable TaskState state,
            @RequestParam @Nullable Integer limit,
            @RequestParam @Nullable String cursor) {
        return workflows.instances(caller, id, task, state, Paging.of(limit, cursor));
    }

    @Operation(summary = "Cancel a workflow and its open tasks")
    @PostMapping("/{id}/cancel")
    WorkflowView cancelWorkflow(Caller caller, @PathVariable String id) {
        return workflows.cancel(caller, id);
    }

    @Operation(summary = "Run the failed and canceled tasks of a workflow again")
    @PostMapping("/{id}/retry")
    WorkflowView retryWorkflow(
            Caller caller, @PathVariable String id, @RequestBody(required = false) @Nullable Retry retry) {
        return workflows.retry(caller, id, retry == null ? null : retry.causedBy());
    }
}
