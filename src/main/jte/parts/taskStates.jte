@import dev.rouse.dashboard.page.Formats
@import dev.rouse.workflow.run.TaskState
@import java.util.function.Function
<%-- Tabs that filter tasks or instances. --%>
@param TaskState state
@param Function<TaskState, String> link
<nav class="tabs" aria-label="State">
  <a href="${link.apply(null)}" aria-current="${state == null ? "true" : null}">All</a>
  @for(TaskState each : TaskState.values())
    <a href="${link.apply(each)}" aria-current="${each == state ? "true" : null}">${Formats.word(each)}</a>
  @endfor
</nav>
