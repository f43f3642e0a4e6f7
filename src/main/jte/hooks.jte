@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.hook.HookView
@import dev.rouse.hook.RecentRequests
@import dev.rouse.paging.Page
@import java.util.Map
@param PageContext context
@param Page<HookView> page
@param Map<String, RecentRequests.Entry> latest
@template.parts.layout(context = context, section = "Hooks", title = "Hooks", body = @`
<div><h1>Hooks</h1><p class="quiet">Each turns another service's signed requests into triggers or workflows.</p></div>
<section class="card">
  @if(page.items().isEmpty())
    @template.parts.empty(title = "No hooks yet", body = @`
      <p>Declare one under <code>rouse.hooks</code>, or put it at <code>/api/v1/hooks/NAME</code>.</p>
    `)
  @else
    <table>
      <thead><tr><th>Hook</th><th>Latest request</th><th>Its outcome</th></tr></thead>
      <tbody>
      @for(var hook : page.items())
        !{var request = latest.get(hook.name());}
        <tr id="hook-${hook.name()}">
          <td>
            <a class="name" href="${Links.hook(hook.name())}">${hook.name()}</a>
            <span class="sub dotted"><span>${hook.path()}</span><span>${Formats.word(hook.spec().verify())}</span></span>
          </td>
          <td class="tight">@if(request == null)<span class="quiet">none yet</span>@else@template.parts.time(at = request.at())@endif</td>
          <td class="wide">@if(request != null)@template.parts.hookOutcome(outcome = request.result())@endif</td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
</section>
@template.parts.pager(context = context, page = page)
`)
