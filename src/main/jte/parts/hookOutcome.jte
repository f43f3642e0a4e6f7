@import dev.rouse.hook.HookOutcome
@param HookOutcome outcome
@template.parts.badge(state = outcome.outcome())
@template.parts.started(triggerId = outcome.triggerId(), workflowId = outcome.workflowId())
@if(outcome.error() != null)
  <span class="clamp reason error">${outcome.error()}</span>
@endif
