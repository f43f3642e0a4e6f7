@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.delivery.api.DeliveryView
@param PageContext context
@param DeliveryView delivery
@template.parts.post(context = context, action = Links.delivery(delivery.id()) + "/answer", body = @`
  <div class="filters">
    <label class="grow">Note <textarea name="note" rows="1" placeholder="Optional"></textarea></label>
    <button class="primary" name="approve" value="true">Approve</button>
    <button name="approve" value="false">Refuse</button>
  </div>
`)
