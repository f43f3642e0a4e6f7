@import dev.rouse.dashboard.page.Links
@import java.util.UUID
<%-- A link to what a schedule or a hook has started, if anything. --%>
@param UUID triggerId
@param UUID workflowId
@if(workflowId != null)
  <a href="${Links.workflow(workflowId)}">Its workflow</a>
@elseif(triggerId != null)
  <a href="${Links.trigger(triggerId)}">Its deliveries</a>
@endif
