package dev.rouse.dashboard;

import static dev.rouse.dashboard.page.PageResponses.act;
import static dev.rouse.dashboard.page.PageResponses.goTo;
import static java.util.Objects.requireNonNull;

import dev.rouse.access.Caller;
import dev.rouse.dashboard.page.Banner;
import dev.rouse.dashboard.page.Formats;
import dev.rouse.dashboard.page.Links;
import dev.rouse.database.Ids;
import dev.rouse.delivery.api.DeliveryActions;
import dev.rouse.delivery.api.DeliverySearch;
import dev.rouse.delivery.api.DeliveryView;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import dev.rouse.workflow.api.InstanceView;
import dev.rouse.workflow.api.TaskView;
import dev.rouse.workflow.api.WorkflowView;
import dev.rouse.workflow.api.Workflows;
import dev.rouse.workflow.run.TaskState;
import dev.rouse.workflow.run.WorkflowState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.view.RedirectView;

/** The workflows, one workflow, and what can be done to it. */
@Controller
@RequestMapping("/ui/workflows")
class WorkflowPages {

    private static final Paging ONE = new Paging(1, null);
    private static final int CHUNK = 500;
    private static final int MAX_RISKY = 10;
    private static final List<TaskState> RETRIED = List.of(TaskState.FAILED, TaskState.CANCELED);

    private final Workflows workflows;
    private final DeliverySearch deliveries;
    private final DeliveryActions actions;

    WorkflowPages(Workflows workflows, DeliverySearch deliveries, DeliveryActions actions) {
        this.workflows = workflows;
        this.deliveries = deliveries;
        this.actions = actions;
    }

    @GetMapping
    ModelAndView workflows(@RequestParam @Nullable WorkflowState state, @RequestParam @Nullable String cursor) {
        return new ModelAndView("workflows")
                .addObject("state", state)
                .addObject("page", workflows.list(Caller.ADMIN, state, Paging.of(null, cursor)));
    }

    @GetMapping("/{id}")
    ModelAndView workflow(@PathVariable String id, @RequestParam @Nullable TaskState state) {
        WorkflowView workflow = workflows.getBlocking(Caller.ADMIN, id);
        return new ModelAndView("workflow", "workflow", workflow)
                .addObject("state", state)
                .addObject("deliveries", tellingDeliveries(workflow));
    }

    @GetMapping("/{id}/instances")
    ModelAndView instances(
            @PathVariable String id,
            @RequestParam String task,
            @RequestParam @Nullable TaskState state,
            @RequestParam @Nullable String cursor) {
        Page<InstanceView> page = workflows.instances(Caller.ADMIN, id, task, state, Paging.of(null, cursor));
        List<UUID> open = page.items().stream()
                .filter(instance -> instance.state() == TaskState.RUNNING)
                .map(instance -> requireNonNull(instance.deliveryId()))
                .toList();
        return new ModelAndView("instances", "workflowId", Ids.parse("workflow", id))
                .addObject("task", task)
                .addObject("state", state)
                .addObject("page", page)
                .addObject("deliveries", deliveries.byIds(open));
    }

    @GetMapping("/{id}/retry")
    ModelAndView confirmRetry(@PathVariable String id) {
        List<UUID> risky = riskyToRetry(id);
        List<UUID> listed = risky.stream().limit(MAX_RISKY).toList();
        return new ModelAndView(
                        "rerun",
                        "deliveries",
                        List.copyOf(deliveries.byIds(listed).values()))
                .addObject("total", risky.size())
                .addObject("confirmed", String.valueOf(risky.size()))
                .addObject("next", Links.workflow(Ids.parse("workflow", id)));
    }

    /** A confirmation holds only for as many deliveries as it counted. */
    @PostMapping("/{id}/retry")
    RedirectView retry(@PathVariable String id, @RequestParam(defaultValue = "0") int confirmed) {
        return riskyToRetry(id).size() <= confirmed
                ? act(() -> banner("Retried", workflows.retry(Caller.ADMIN, id, null)))
                : goTo(Links.workflow(Ids.parse("workflow", id)) + "/retry");
    }

    @PostMapping("/{id}/cancel")
    RedirectView cancel(@PathVariable String id) {
        return act(() -> banner("Canceled", workflows.cancel(Caller.ADMIN, id)));
    }

    /** For each task, the delivery that says why it waits or why it failed. */
    private Map<String, DeliveryView> tellingDeliveries(WorkflowView workflow) {
        Map<UUID, String> tasks = new HashMap<>();
        workflow.tasks().forEach((name, task) -> {
            boolean failed = task.state() == TaskState.FAILED || task.continuedFailures() > 0;
            if (failed || task.state() == TaskState.RUNNING) {
                deliveriesOf(workflow, name, failed ? TaskState.FAILED : TaskState.RUNNING, ONE)
                        .items()
                        .forEach(id -> tasks.put(id, name));
            }
        });
        return deliveries.byIds(tasks.keySet()).values().stream()
                .collect(Collectors.toMap(delivery -> requireNonNull(tasks.get(delivery.id())), delivery -> delivery));
    }

    private List<UUID> riskyToRetry(String id) {
        WorkflowView workflow = workflows.getBlocking(Caller.ADMIN, id);
        return workflow.tasks().entrySet().stream()
                .filter(task -> RETRIED.contains(task.getValue().state()))
                .flatMap(task -> RETRIED.stream().flatMap(state -> pagesOfDeliveries(workflow, task.getKey(), state)))
                .flatMap(page -> deliveries.byIds(page.items()).values().stream())
                .filter(actions::isRiskyToRetry)
                .map(DeliveryView::id)
                .distinct()
                .toList();
    }

    private Stream<Page<UUID>> pagesOfDeliveries(WorkflowView workflow, String name, TaskState state) {
        List<Page<UUID>> pages = new ArrayList<>();
        String cursor = null;
        do {
            Page<UUID> page = deliveriesOf(workflow, name, state, new Paging(CHUNK, cursor));
            pages.add(page);
            cursor = page.nextCursor();
        } while (cursor != null);
        return pages.stream();
    }

    private Page<UUID> deliveriesOf(WorkflowView workflow, String name, TaskState state, Paging paging) {
        TaskView task = requireNonNull(workflow.tasks().get(name));
        if (task.instances() == null) {
            return new Page<>(Stream.ofNullable(task.deliveryId()).toList(), null);
        }
        Page<InstanceView> page =
                workflows.instances(Caller.ADMIN, workflow.summary().id().toString(), name, state, paging);
        return new Page<>(
                page.items().stream()
                        .map(InstanceView::deliveryId)
                        .filter(Objects::nonNull)
                        .toList(),
                page.nextCursor());
    }

    private static Banner banner(String verb, WorkflowView workflow) {
        return Banner.of(
                verb,
                Formats.name(workflow.summary()),
                Links.workflow(workflow.summary().id()));
    }
}
