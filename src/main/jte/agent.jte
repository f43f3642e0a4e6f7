@import dev.rouse.access.Caller
@import dev.rouse.admin.AgentView
@import dev.rouse.agent.hold.Hold
@import dev.rouse.dashboard.Spending
@import dev.rouse.dashboard.page.Fields
@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.delivery.api.DeliveryView
@import dev.rouse.json.EnumNames
@import java.util.List
@param PageContext context
@param AgentView agent
@param List<DeliveryView> latest
@param boolean fallsBack
@param Spending spending = null
!{var status = agent.status();}
!{var spec = agent.spec();}
!{String path = Links.agent(agent.name());}
@template.parts.layout(context = context, section = "Agents", title = agent.name(), body = @`
<div class="heading">
  <div>
    <h1>${agent.name()} @template.parts.badge(state = status.state())</h1>
    @if(spec.description() != null)<p class="quiet">${spec.description()}</p>@endif
  </div>
  <div class="actions">
    <a class="button" href="${Links.inbox(agent.name())}">Inbox</a>
    <a class="button" href="${Links.to("/ui/retries", "to", agent.name())}">Retries</a>
    <a class="button" href="${Links.to("/ui/failed", "to", agent.name())}">Failed</a>
  </div>
</div>
@if(status.state() != Hold.State.ACTIVE)
  <section id="hold" class="callout heading ${fallsBack || spec.awaitsAnswers() ? "warn" : EnumNames.of(status.state())}">
    <div>
      <p>${status.reason()}</p>
      <p class="sub">
        @if(spec.awaitsAnswers())
          This has no effect on a manual agent. Its deliveries can still be answered.
        @elseif(fallsBack)
          Its deliveries go by its fallback meanwhile.
        @elseif(status.until() == null)
          Its deliveries wait until you resume it.
        @endif
        @if(status.until() != null)
          ${status.state() == Hold.State.THROTTLED ? "Ends" : "Next probe"} @template.parts.time(at = status.until(), countdown = true)
        @endif
      </p>
    </div>
    @template.parts.post(context = context, action = path + "/resume", body = @`<button class="primary">Resume</button>`)
  </section>
@endif
<div id="controls" class="columns">
  <div class="stack">
    @if(spending != null)
      @template.parts.usage(spending = spending)
    @endif
    @if(spec.transport() != null)
      <section id="transport" class="card">
        <header><h2>Transport</h2></header>
        @template.parts.fields(fields = Fields.ofTransport(spec.transport()))
      </section>
    @endif
    @if(spec.fallback() != null)
      <section id="fallback" class="card">
        <header>
          <h2>Fallback @template.parts.badge(state = agent.fallbackStatus().state())</h2>
          <span class="held">${agent.fallbackStatus().reason()}</span>
        </header>
        @template.parts.fields(fields = Fields.ofTransport(spec.fallback()))
      </section>
    @endif
    <section id="test" class="card">
      <header><h2>Send a test trigger</h2></header>
      <div class="padded">
        @template.parts.post(context = context, action = path + "/test", next = path, body = @`
          <div class="filters">
            <label class="grow">Content <input name="content" value="This is a test. Reply with OK."></label>
            <button>Send</button>
          </div>
        `)
        <p class="sub">It is a real trigger from admin, of type <code>test</code>.</p>
      </div>
    </section>
    @if((status.state() != Hold.State.PAUSED || status.until() != null) && !spec.awaitsAnswers() && !agent.name().equals(Caller.ADMIN.name()))
      <section id="pause" class="card">
        <header><h2>Pause</h2></header>
        <div class="padded">
          @template.parts.post(context = context, action = path + "/pause", body = @`
            <div class="filters">
              <label class="grow">Reason <input name="reason" maxlength="1000" placeholder="Optional"></label>
              <button>Pause</button>
            </div>
          `)
        </div>
      </section>
    @endif
  </div>
  <section id="policy" class="card">
    <header><h2>Policy</h2>@if(agent.declared())<span class="tag">rouse.yaml</span>@endif</header>
    @if(spec.transport() == null)<p class="padded quiet">It has no transport, so messages stay in its inbox.</p>@endif
    @if(spec.awaitsAnswers())<p class="padded quiet">It is never called, so retries, timeouts, concurrency and holds do not apply.</p>@endif
    @template.parts.fields(fields = Fields.policyOf(agent))
  </section>
</div>
<section id="latest" class="card">
  <header><h2>Latest deliveries</h2><a href="${Links.to("/ui/deliveries", "to", agent.name())}">See all</a></header>
  @if(latest.isEmpty())
    @template.parts.empty(title = "Nothing has been sent to it", body = @`<p>A test trigger shows whether Rouse can reach it.</p>`)
  @else
    @template.parts.deliveryTable(context = context, deliveries = latest)
  @endif
</section>
`)
