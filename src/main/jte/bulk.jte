@import dev.rouse.dashboard.BulkPages
@import dev.rouse.dashboard.Search
@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.delivery.State
@import dev.rouse.delivery.api.BulkActions
@import dev.rouse.delivery.api.DeliveryFilter
@import java.util.Locale
@param PageContext context
@param String verb
@param DeliveryFilter filter
@param boolean partial
@param BulkActions.Count safe
@param BulkActions.Count forced
@param String next
!{String action = "/ui/bulk/" + verb.toLowerCase(Locale.ROOT);}
!{int risky = forced.count() - safe.count();}
!{String risk = filter.state() == State.DELIVERED ? "already delivered" : filter.state() == State.STORED ? "already read" : "may have run";}
@template.parts.layout(context = context, section = "", title = verb + " in bulk", live = false, body = @`
<section class="card padded dialog">
  <h1>
    @if(forced.count() == 0)
      Nothing to ${verb.toLowerCase(Locale.ROOT)}${partial ? " among the oldest" : ""}
    @else
      ${verb}${partial ? " the oldest" : ""} ${Formats.deliveries(safe.count() == 0 ? risky : safe.count())}?
    @endif
  </h1>
  @if(partial)
    <div id="partial" class="callout heading">
      <p>Over ${Formats.deliveries(BulkPages.COUNTED_AT_ONCE)} match. Only the oldest are counted here, and no others will be changed.</p>
      <a class="button" href="${context.url()}&all=true">Count them all</a>
    </div>
  @endif
  <dl>
    @for(var field : Search.fields(filter).entrySet())
      <dt>${field.getKey().replace('_', ' ')}</dt><dd>${field.getValue()}</dd>
    @endfor
    <dt>As of</dt><dd>${Formats.time(safe.asOf())}</dd>
    @if(forced.count() > 0)
      <dt>Agents</dt>
      <dd id="recipients">
        @for(var agent : forced.agents().entrySet())
          !{int sure = safe.agents().getOrDefault(agent.getKey(), 0);}
          <p>
            <b>${agent.getKey()}</b>: ${Formats.number(agent.getValue())}
            @if(sure < agent.getValue())<span class="held">(${Formats.number(agent.getValue() - sure)} ${risk})</span>@endif
          </p>
        @endfor
        !{int others = forced.count() - forced.agents().values().stream().mapToInt(Integer::intValue).sum();}
        @if(others > 0)<p>others: ${Formats.number(others)}</p>@endif
      </dd>
    @endif
  </dl>
  @if(verb.equals("Retry"))
    <p class="quiet">Failed or canceled messages that were marked read and a workflow's ended tasks are left out, and so are refusals unless the category is refused. A held agent's deliveries wait until it is resumed.</p>
  @else
    <p class="quiet">Running attempts are stopped, and senders get no notice. A canceled delivery can be retried later.</p>
  @endif
  @if(risky > 0 && filter.state() == State.DELIVERED)
    <p class="callout warn">Running what was delivered again repeats that work, and replaces its result.</p>
  @elseif(risky > 0 && filter.state() == State.STORED)
    <p class="callout warn">What was read may have been dealt with, and a retry runs it all the same.</p>
  @elseif(risky > 0)
    @template.parts.rerunWarning(which = safe.count() == 0 ? Formats.deliveries(risky) : Formats.count(risky, "more delivery", "more deliveries"))
  @endif
  <div class="actions">
    @if(safe.count() > 0)
      @template.parts.post(context = context, action = action, next = next, body = @`
        @template.parts.counted(filter = filter, count = safe)
        <button class="primary">${verb} ${Formats.deliveries(safe.count())}</button>
      `)
    @endif
    @if(risky > 0)
      @template.parts.post(context = context, action = action, next = next, body = @`
        @template.parts.counted(filter = filter, count = forced)
        <button name="force" value="true">Retry ${Formats.number(forced.count())} anyway</button>
      `)
    @endif
    <a class="button plain" href="${next}">Go back</a>
  </div>
</section>
`)
