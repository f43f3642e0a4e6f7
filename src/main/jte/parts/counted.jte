@import dev.rouse.dashboard.Search
@import dev.rouse.dashboard.page.Formats
@import dev.rouse.delivery.api.BulkActions
@import dev.rouse.delivery.api.DeliveryFilter
<%-- The fields that confine a bulk action to what was counted. --%>
@param DeliveryFilter filter
@param BulkActions.Count count
@for(var field : Search.fields(filter).entrySet())
  <input type="hidden" name="${field.getKey()}" value="${field.getValue()}">
@endfor
<input type="hidden" name="as_of" value="${count.asOf().toString()}">
<input type="hidden" name="shown" value="${count.count()}">
<input type="hidden" name="agents" value="${Formats.some(count.agents().keySet(), 3)}">
