@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.hook.HookView
@import dev.rouse.hook.RecentRequests
@import java.util.List
@param PageContext context
@param HookView hook
@param List<RecentRequests.Entry> requests
@template.parts.layout(context = context, section = "Hooks", title = "Hook " + hook.name(), body = @`
<div>
  <h1><span class="quiet">Hook</span> ${hook.name()}</h1>
  <code class="quiet">POST <span data-origin>$ROUSE_URL</span>${hook.path()}</code>
</div>
<section id="requests" class="card">
  <header><h2>Latest requests</h2><span class="sub">Those with a bad signature are not kept</span></header>
  @if(requests.isEmpty())
    <p class="empty quiet">No verified request has come yet.</p>
  @else
    <table>
      <thead><tr><th>Event</th><th>When</th><th>Outcome</th></tr></thead>
      <tbody>
      @for(var request : requests)
        <tr>
          <td>@if(request.eventId() == null)<span class="quiet">no id</span>@else<code>${request.eventId()}</code>@endif</td>
          <td class="tight">@template.parts.time(at = request.at())</td>
          <td class="wide">@template.parts.hookOutcome(outcome = request.result())</td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
</section>
@template.parts.source(spec = hook.spec(), declared = hook.declared())
`)
