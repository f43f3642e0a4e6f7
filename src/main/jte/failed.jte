@import dev.rouse.dashboard.DeliveryList
@import dev.rouse.dashboard.page.PageContext
@param PageContext context
@param DeliveryList list
@template.parts.layout(context = context, section = "Failed", title = "Failed deliveries", body = @`
<div><h1>Failed deliveries</h1><p class="quiet">Rouse gave up on these and told their senders. Mend the cause, then retry.</p></div>
@template.parts.deliveryList(context = context, path = "/ui/failed", list = list, whenEmpty = @`
  @template.parts.empty(title = "Nothing has failed", body = @`
    <p>Deliveries that Rouse will try again are under <a href="/ui/retries">Retries</a>.</p>
  `)
`)
`)
