@import dev.rouse.dashboard.DeliveryList
@import dev.rouse.dashboard.page.PageContext
@param PageContext context
@param DeliveryList list
@template.parts.layout(context = context, section = "Deliveries", title = "Deliveries", body = @`
<div><h1>Deliveries</h1><p class="quiet">One for each recipient of a trigger, newest first. Filter by state to retry or cancel in bulk.</p></div>
@template.parts.deliveryList(context = context, path = "/ui/deliveries", list = list, byState = true, whenEmpty = @`
  @template.parts.empty(title = "No deliveries yet", body = @`
    <p>Send <a href="/ui/agents">an agent</a> a test trigger, or post one to <code>/api/v1/triggers</code>.</p>
  `)
`)
`)
