package dev.rouse.dashboard;

import static dev.rouse.dashboard.page.PageResponses.act;
import static dev.rouse.dashboard.page.PageResponses.goTo;

import dev.rouse.access.Caller;
import dev.rouse.dashboard.page.Banner;
import dev.rouse.dashboard.page.Links;
import dev.rouse.delivery.State;
import dev.rouse.delivery.api.Deliveries;
import dev.rouse.delivery.api.DeliveryActions;
import dev.rouse.delivery.api.DeliveryView;
import dev.rouse.inbox.Activity;
import dev.rouse.json.EnumNames;
import dev.rouse.output.LiveOutput;
import dev.rouse.paging.Paging;
import dev.rouse.trigger.TriggerReader;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseBody;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.view.RedirectView;

/** One delivery, and what can be done to it. */
@Controller
@RequestMapping("/ui/deliveries/{id}")
class DeliveryPages {

    private static final Paging MOST = new Paging(500, null);

    private final Deliveries deliveries;
    private final DeliveryActions actions;
    private final TriggerReader triggers;
    private final Activity activity;
    private final LiveOutput output;

    DeliveryPages(
            Deliveries deliveries,
            DeliveryActions actions,
            TriggerReader triggers,
            Activity activity,
            LiveOutput output) {
        this.deliveries = deliveries;
        this.actions = actions;
        this.triggers = triggers;
        this.activity = activity;
        this.output = output;
    }

    @GetMapping
    ModelAndView delivery(@PathVariable String id) {
        DeliveryView delivery = deliveries.get(Caller.ADMIN, id);
        return new ModelAndView("delivery", "delivery", delivery)
                .addObject("steps", TimelineStep.of(delivery, activity.besideAttempts(delivery.id(), MOST)))
                .addObject("retryable", actions.obstacleToRetry(delivery).isEmpty())
                .addObject("trigger", triggers.getBlocking(Caller.ADMIN, delivery.triggerId()));
    }

    /** For the script that follows it. */
    @GetMapping("/output")
    @ResponseBody
    LiveOutput.Tail output(@PathVariable String id, @RequestParam @Nullable String cursor) {
        return output.read(Caller.ADMIN, id, Paging.of(MOST.limit(), cursor), null)
                .join();
    }

    @GetMapping("/retry")
    ModelAndView confirmRetry(@PathVariable String id, @RequestParam @Nullable String next) {
        DeliveryView delivery = deliveries.get(Caller.ADMIN, id);
        return new ModelAndView("rerun", "deliveries", List.of(delivery))
                .addObject("total", 1)
                .addObject("confirmed", EnumNames.of(delivery.state()))
                .addObject("next", Links.ownPage(next));
    }

    /** A confirmation holds only for the state that it showed. */
    @PostMapping("/retry")
    RedirectView retry(
            @PathVariable String id, @RequestParam @Nullable State confirmed, @RequestParam @Nullable String next) {
        DeliveryView delivery = deliveries.get(Caller.ADMIN, id);
        boolean repeatsWork = delivery.state() == State.DELIVERED || actions.isRiskyToRetry(delivery);
        return repeatsWork
                        && delivery.state() != confirmed
                        && actions.obstacleToRetry(delivery).isEmpty()
                ? goTo(Links.to(Links.delivery(delivery.id()) + "/retry", "next", next))
                : act(() -> Banner.ofDelivery(
                        "Retried", actions.retry(Caller.ADMIN, id, confirmed == State.DELIVERED, null)));
    }

    @PostMapping("/cancel")
    RedirectView cancel(@PathVariable String id) {
        return act(() -> Banner.ofDelivery("Canceled", actions.cancel(Caller.ADMIN, id)));
    }
}
