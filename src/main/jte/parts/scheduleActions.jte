@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.schedule.ScheduleView
@param PageContext context
@param ScheduleView schedule
!{String path = Links.schedule(schedule.name());}
<div class="actions">
  @template.parts.post(context = context, action = path + "/run", body = @`<button>Run now</button>`)
  @template.parts.post(context = context, action = path + (schedule.paused() ? "/resume" : "/pause"), body = @`
    <button class="${schedule.paused() ? "primary" : null}">${schedule.paused() ? "Resume" : "Pause"}</button>
  `)
</div>
