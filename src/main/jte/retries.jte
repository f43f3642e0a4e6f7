@import dev.rouse.dashboard.DeliveryList
@import dev.rouse.dashboard.page.PageContext
@param PageContext context
@param DeliveryList list
@template.parts.layout(context = context, section = "Retries", title = "Pending retries", body = @`
<div><h1>Pending retries</h1><p class="quiet">These failed for a transient reason, and Rouse will try again.</p></div>
@template.parts.deliveryList(context = context, path = "/ui/retries", list = list, whenEmpty = @`
  @template.parts.empty(title = "No retry is pending", body = @`
    <p>Deliveries that Rouse has given up on are under <a href="/ui/failed">Failed</a>.</p>
  `)
`)
`)
