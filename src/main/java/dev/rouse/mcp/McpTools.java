package dev.rouse.mcp;

import static dev.rouse.mcp.ToolEffect.ENDS;
import static dev.rouse.mcp.ToolEffect.READS;
import static java.util.Objects.requireNonNullElse;
import static org.springframework.core.ResolvableType.forClass;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.rouse.admin.AgentAdministration;
import dev.rouse.admin.AgentView;
import dev.rouse.inbox.Inbox;
import dev.rouse.inbox.Threads;
import dev.rouse.json.Checks;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import dev.rouse.trigger.Intake;
import dev.rouse.trigger.SendContext;
import dev.rouse.trigger.TriggerReader;
import dev.rouse.trigger.TriggerRequest;
import dev.rouse.trigger.TriggerView;
import dev.rouse.web.LongPolls;
import dev.rouse.workflow.api.WorkflowView;
import dev.rouse.workflow.api.Workflows;
import dev.rouse.workflow.plan.WorkflowRequest;
import dev.rouse.workflow.run.WorkflowState;
import dev.rouse.workflow.run.WorkflowSummary;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.AsyncToolSpecification;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.ResolvableType;

/** Every tool: its arguments, and the service that it calls. Their descriptions are in tools.yaml. */
@Lazy
@Configuration(proxyBeanMethods = false)
@SuppressWarnings("FutureReturnValueIgnored") // Tool awaits a future that an action returns.
class McpTools {

    private static final ResolvableType TRIGGER = forClass(TriggerView.class);
    private static final ResolvableType WORKFLOW = forClass(WorkflowView.class);
    // The MCP SDKs give up on a call after 60 s, so a longer wait would end in an error instead of an answer.
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(50);

    record ListAll(@Nullable Integer limit, @Nullable String cursor) {
        Paging paging() {
            return Paging.of(limit, cursor);
        }
    }

    record Get(String id, @JsonProperty("wait") @Nullable Duration maxWait) {
        Get {
            Checks.required("id", id);
            maxWait = shortened(maxWait);
        }
    }

    record GetInbox(
            @Nullable String name,
            Inbox.@Nullable Status status,
            @Nullable String type,
            @Nullable String threadKey,
            @JsonProperty("wait") @Nullable Duration maxWait,
            @Nullable Integer limit,
            @Nullable String cursor) {

        GetInbox {
            maxWait = shortened(maxWait);
        }

        Inbox.Filter filter() {
            return new Inbox.Filter(requireNonNullElse(status, Inbox.Status.UNREAD), type, threadKey);
        }
    }

    record MarkRead(@Nullable String name, List<String> ids) {}

    record GetThread(
            String threadKey,
            @Nullable Integer limit,
            @Nullable String cursor) {}

    record ListWorkflows(
            @Nullable WorkflowState state,
            @Nullable Integer limit,
            @Nullable String cursor) {}

    record Cancel(String id) {
        Cancel {
            Checks.required("id", id);
        }
    }

    @Bean
    List<AsyncToolSpecification> triggerTools(Intake intake, TriggerReader triggers, AgentAdministration agents) {
        BiFunction<SendContext, TriggerRequest, ?> send =
                (context, request) -> intake.accept(context, request).thenApply(Intake.Accepted::trigger);
        return List.of(
                Tool.sending("send_to_inbox", TriggerRequest.class, TRIGGER, send),
                Tool.sending("trigger_agent", TriggerRequest.class, TRIGGER, send, "content", "wake"),
                Tool.of(
                        "get_trigger",
                        READS,
                        Get.class,
                        TRIGGER,
                        (caller, get) -> triggers.get(caller, get.id, get.maxWait)),
                Tool.of(
                        "list_agents",
                        READS,
                        ListAll.class,
                        pageOf(AgentView.class),
                        (caller, list) -> agents.list(caller, list.paging())));
    }

    @Bean
    List<AsyncToolSpecification> inboxTools(Inbox inbox, Threads threads) {
        return List.of(
                Tool.of("get_inbox", READS, GetInbox.class, pageOf(Inbox.Item.class), (caller, get) -> {
                    String owner = requireNonNullElse(get.name, caller.name());
                    return inbox.read(caller, owner, get.filter(), Paging.of(get.limit, get.cursor), get.maxWait);
                }),
                Tool.of("mark_inbox_read", ENDS, MarkRead.class, forClass(Inbox.Marked.class), (caller, mark) -> {
                    String owner = requireNonNullElse(mark.name, caller.name());
                    return inbox.markRead(caller, owner, mark.ids);
                }),
                Tool.of(
                        "list_threads",
                        READS,
                        ListAll.class,
                        pageOf(Threads.Summary.class),
                        (caller, list) -> threads.list(caller, list.paging())),
                Tool.of("get_thread_messages", READS, GetThread.class, pageOf(Threads.Entry.class), (caller, get) -> {
                    return threads.messages(caller, get.threadKey, Paging.of(get.limit, get.cursor));
                }));
    }

    @Bean
    List<AsyncToolSpecification> workflowTools(Workflows workflows) {
        return List.of(
                Tool.sending("start_workflow", WorkflowRequest.class, WORKFLOW, (context, request) -> {
                    return workflows.start(context, request).workflow();
                }),
                Tool.of("get_workflow_status", READS, Get.class, WORKFLOW, (caller, get) -> {
                    return workflows.get(caller, get.id, get.maxWait);
                }),
                Tool.of("list_workflows", READS, ListWorkflows.class, pageOf(WorkflowSummary.class), (caller, list) -> {
                    return workflows.list(caller, list.state, Paging.of(list.limit, list.cursor));
                }),
                Tool.of(
                        "cancel_workflow",
                        ENDS,
                        Cancel.class,
                        WORKFLOW,
                        (caller, which) -> workflows.cancel(caller, which.id)));
    }

    private static @Nullable Duration shortened(@Nullable Duration wait) {
        Checks.atMost("wait", wait, LongPolls.MAX_WAIT);
        return wait == null || wait.compareTo(LONGEST_WAIT) < 0 ? wait : LONGEST_WAIT;
    }

    private static ResolvableType pageOf(Class<?> item) {
        return ResolvableType.forClassWithGenerics(Page.class, item);
    }
}
