@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.schedule.ScheduleView
@param PageContext context
@param ScheduleView schedule
@template.parts.layout(context = context, section = "Schedules", title = "Schedule " + schedule.name(), body = @`
<div class="heading">
  <h1><span class="quiet">Schedule</span> ${schedule.name()} @if(schedule.paused())<span class="badge paused">paused</span>@endif</h1>
  @template.parts.scheduleActions(context = context, schedule = schedule)
</div>
<section id="runs" class="card">
  <header><h2>Runs</h2></header>
  <div class="padded">
    @template.parts.lastRun(schedule = schedule)
    @if(!schedule.next().isEmpty())
      <dl>
        <dt>Next</dt>
        <dd>
          @for(var tick : schedule.next())
            <p>${Formats.time(tick)} <span class="quiet">@template.parts.time(at = tick, countdown = true)</span></p>
          @endfor
        </dd>
      </dl>
    @endif
  </div>
</section>
@template.parts.source(spec = schedule.spec(), declared = schedule.declared())
`)
