@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.paging.Page
@import dev.rouse.schedule.ScheduleView
@param PageContext context
@param Page<ScheduleView> page
@template.parts.layout(context = context, section = "Schedules", title = "Schedules", body = @`
<div><h1>Schedules</h1><p class="quiet">Each sends a trigger or starts a workflow at its times.</p></div>
<section class="card">
  @if(page.items().isEmpty())
    @template.parts.empty(title = "No schedules yet", body = @`
      <p>Declare one under <code>rouse.schedules</code>, or put it at <code>/api/v1/schedules/NAME</code>.</p>
    `)
  @else
    <table>
      <thead><tr><th>Schedule</th><th>Next run</th><th>Last run</th><th><span class="unseen">Actions</span></th></tr></thead>
      <tbody>
      @for(var schedule : page.items())
        <tr id="schedule-${schedule.name()}">
          <td>
            <a class="name" href="${Links.schedule(schedule.name())}">${schedule.name()}</a>
            <code class="sub">${Formats.timing(schedule.spec())}</code>
          </td>
          <td class="tight">
            @if(schedule.paused())
              <span class="badge paused">paused</span>
            @elseif(!schedule.next().isEmpty())
              @template.parts.time(at = schedule.next().get(0), countdown = true)
            @endif
          </td>
          <td class="wide">@template.parts.lastRun(schedule = schedule)</td>
          <td class="tight">@template.parts.scheduleActions(context = context, schedule = schedule)</td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
</section>
@template.parts.pager(context = context, page = page)
`)
