@import dev.rouse.dashboard.DeliveryList
@import dev.rouse.dashboard.page.PageContext
@param PageContext context
@param DeliveryList list
@param boolean now
@template.parts.layout(context = context, section = "Failed", title = "Failed deliveries", body = @`
<div>
  <h1>${now ? "Failed now" : "Failed deliveries"}</h1>
  <p class="quiet">
    Rouse gave up on these and told their senders. Mend the cause, then retry.
    @if(now)Those marked read, refusals and tasks of completed workflows are among <a href="/ui/failed">all failed deliveries</a>.@endif
  </p>
</div>
@template.parts.deliveryList(context = context, path = "/ui/failed", list = list, whenEmpty = @`
  @template.parts.empty(title = now ? "Nothing is failed now" : "Nothing has failed", body = @`
    <p>Deliveries that Rouse will try again are under <a href="/ui/retries">Retries</a>.</p>
  `)
`)
`)
