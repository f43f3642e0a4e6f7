@import dev.rouse.admin.AgentView
@import dev.rouse.agent.hold.Hold
@import dev.rouse.dashboard.Spending
@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.json.Durations
@import dev.rouse.paging.Page
@import java.util.Map
@param PageContext context
@param Page<AgentView> page
@param Map<String, Spending> spending
@param String name
@template.parts.layout(context = context, section = "Agents", title = "Agents", body = @`
<div class="heading">
  <div><h1>Agents</h1><p class="quiet">A paused agent still accepts triggers. They wait, and spend no attempts.</p></div>
  @if(!page.items().isEmpty() || !name.isEmpty())
    <form class="actions" action="/ui/agents" role="search">
      <input type="search" name="name" value="${name}" aria-label="Agent name" placeholder="Part of a name" autocapitalize="none">
      <button>Find</button>
      <a class="button plain" href="/ui/held">Only stuck</a>
    </form>
  @endif
</div>
<section class="card">
  @if(page.items().isEmpty() && !name.isEmpty())
    @template.parts.empty(title = "No agent has such a name", body = @`<p><a href="/ui/agents">See them all</a>.</p>`)
  @elseif(page.items().isEmpty())
    @template.parts.firstAgent(context = context)
  @else
    <table>
      <thead><tr><th>Agent</th><th>Status</th><th>Transport</th><th><span class="unseen">Actions</span></th></tr></thead>
      <tbody>
      @for(var agent : page.items())
        !{boolean active = agent.status().state() == Hold.State.ACTIVE;}
        <tr id="agent-${agent.name()}">
          <td>
            <a class="name" href="${Links.agent(agent.name())}">${agent.name()}</a>
            @if(agent.spec().description() != null)
              <span class="sub"><span class="clamp">${agent.spec().description()}</span></span>
            @endif
          </td>
          <td class="tight">
            @template.parts.badge(state = agent.status().state())
            @if(agent.fallbackStatus() != null)
              <span class="sub">fallback: ${Formats.word(agent.fallbackStatus().state())}</span>
            @endif
          </td>
          <td class="wide">
            <code class="clamp quiet">${Formats.transport(agent)}</code>
            !{var spent = spending.get(agent.name());}
            @if(spent != null && spent.budget() != null)
              @template.parts.budget(spending = spent)
            @elseif(spent != null)
              @for(var period : spent.byPeriod().entrySet())
                <span class="sub">${Formats.number(period.getValue().inputTokens() + period.getValue().outputTokens())} tokens in the last ${Durations.format(period.getKey())}</span>
              @endfor
            @endif
            @if(!active)
              <span class="clamp reason">${agent.status().reason()}</span>
              @if(agent.spec().awaitsAnswers())<span class="sub">This has no effect on a manual agent.</span>@endif
            @endif
          </td>
          <td class="tight">
            <div class="actions">
              <a class="button plain" href="${Links.inbox(agent.name())}">Inbox</a>
              @if(!active || !agent.spec().awaitsAnswers())
                @template.parts.post(context = context, action = Links.agent(agent.name()) + (active ? "/pause" : "/resume"), body = @`
                  <button class="${active ? null : "primary"}">${active ? "Pause" : "Resume"}</button>
                `)
              @endif
            </div>
          </td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
</section>
@template.parts.pager(context = context, page = page)
`)
