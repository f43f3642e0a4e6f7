@import dev.rouse.schedule.ScheduleView
@param ScheduleView schedule
@if(schedule.lastError() != null)
  <span class="clamp reason error">The latest tick could not be sent: ${schedule.lastError().error()}</span>
@endif
@if(schedule.last() == null)
  <span class="quiet">It has not run yet</span>
@else
  <div class="dotted">
    <span>Last ran @template.parts.time(at = schedule.last().startedAt())</span>
    <span>@template.parts.started(triggerId = schedule.last().triggerId(), workflowId = schedule.last().workflowId())</span>
  </div>
@endif
