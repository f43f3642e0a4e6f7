package dev.rouse.dashboard;

import dev.rouse.access.Caller;
import dev.rouse.delivery.State;
import dev.rouse.delivery.api.Deliveries;
import dev.rouse.delivery.api.DeliveryFilter;
import dev.rouse.delivery.api.DeliverySearch;
import dev.rouse.delivery.api.DeliveryView;
import dev.rouse.delivery.api.FailedDeliveries;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** The lists of deliveries. */
@Controller
@RequestMapping("/ui")
class DeliveryListPages {

    private static final Set<String> FIELDS_OF_RETRIES = Set.of("state", "to", "from", "category");
    private static final Paging FEW = new Paging(10, null);

    private final Deliveries deliveries;
    private final DeliverySearch search;
    private final FailedDeliveries failed;
    private final AgentSearch agents;

    DeliveryListPages(Deliveries deliveries, DeliverySearch search, FailedDeliveries failed, AgentSearch agents) {
        this.deliveries = deliveries;
        this.search = search;
        this.failed = failed;
        this.agents = agents;
    }

    @GetMapping("/retries")
    ModelAndView retries(@RequestParam Map<String, String> form) {
        DeliveryFilter filter = Search.read(form, State.RETRYING);
        return list(
                "retries",
                form,
                filter,
                paging -> FIELDS_OF_RETRIES.containsAll(Search.fields(filter).keySet())
                        ? deliveries.pendingRetries(Caller.ADMIN, filter.to(), filter.from(), filter.category(), paging)
                        : newest(filter, paging));
    }

    @GetMapping("/failed")
    ModelAndView failed(@RequestParam Map<String, String> form) {
        DeliveryFilter filter = Search.read(form, State.FAILED);
        boolean now = form.containsKey("now") && form.getOrDefault("q", "").isBlank();
        return list(
                        "failed",
                        form,
                        filter,
                        paging -> now
                                ? failed.latestUnresolved(Caller.ADMIN, filter, paging)
                                : failed.latest(Caller.ADMIN, filter, paging))
                .addObject("now", now);
    }

    @GetMapping("/deliveries")
    ModelAndView all(@RequestParam Map<String, String> form) {
        DeliveryFilter filter = Search.read(form);
        return list("deliveries", form, filter, paging -> newest(filter, paging));
    }

    private Page<DeliveryView> newest(DeliveryFilter filter, Paging paging) {
        return deliveries.list(Caller.ADMIN, filter, Deliveries.Order.NEWEST, paging);
    }

    private ModelAndView list(
            String template,
            Map<String, String> form,
            DeliveryFilter filter,
            Function<Paging, Page<DeliveryView>> withoutQuery) {
        String query = form.getOrDefault("q", "").strip();
        Paging paging = Paging.of(null, form.get("cursor"));
        Page<DeliveryView> page = query.isEmpty()
                ? withoutQuery.apply(paging)
                : search.find(Caller.ADMIN, filter, query, Deliveries.Order.NEWEST, paging);
        Stream<@Nullable String> names =
                page.items().isEmpty() ? Stream.of(query, filter.to(), filter.from()) : Stream.of(query);
        List<String> similar = agentsLike(names, filter);
        return new ModelAndView(template, "list", new DeliveryList(filter, query, page, similar));
    }

    private List<String> agentsLike(Stream<@Nullable String> parts, DeliveryFilter filter) {
        return parts.filter(Objects::nonNull)
                .filter(part -> !part.isEmpty())
                .flatMap(part -> agents.namesWith(part, FEW).items().stream())
                .filter(name -> !name.equals(filter.to()) && !name.equals(filter.from()))
                .distinct()
                .toList();
    }
}
