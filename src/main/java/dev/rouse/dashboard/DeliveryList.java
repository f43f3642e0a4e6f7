package dev.rouse.dashboard;

import dev.rouse.delivery.api.DeliveryFilter;
import dev.rouse.delivery.api.DeliveryView;
import dev.rouse.paging.Page;
import java.util.List;

/**
 * One page of a list of deliveries, with what was asked for.
 *
 * @param query the text in the search box
 * @param similarAgents those whose name has the query in it, or a name of a filter that found nothing
 */
public record DeliveryList(DeliveryFilter filter, String query, Page<DeliveryView> page, List<String> similarAgents) {

    /** @param fixed how many fields of the filter the page itself sets */
    public boolean isNarrowed(int fixed) {
        return !query.isEmpty() || Search.fields(filter).size() > fixed;
    }
}
