package dev.rouse.dashboard;

import static dev.rouse.dashboard.page.PageResponses.act;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.dashboard.page.Banner;
import dev.rouse.delivery.api.Deliveries;
import dev.rouse.delivery.settlement.ManualActions;
import dev.rouse.inbox.Inbox;
import dev.rouse.paging.Paging;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.view.RedirectView;

/** An agent's inbox. */
@Controller
@RequestMapping("/ui")
class InboxPages {

    private final Inbox inbox;
    private final Deliveries deliveries;
    private final ManualActions manualActions;

    InboxPages(Inbox inbox, Deliveries deliveries, ManualActions manualActions) {
        this.inbox = inbox;
        this.deliveries = deliveries;
        this.manualActions = manualActions;
    }

    @GetMapping("/agents/{name}/inbox")
    ModelAndView inbox(
            @PathVariable String name,
            @RequestParam(defaultValue = "unread") Inbox.Status status,
            @RequestParam @Nullable String cursor) {
        var filter = new Inbox.Filter(status, null, null);
        var page = inbox.read(Caller.ADMIN, name, filter, Paging.of(null, cursor), null)
                .join();
        return new ModelAndView("inbox", "name", Agent.normalize(name))
                .addObject("status", status)
                .addObject("page", page)
                .addObject(
                        "needingAnswer",
                        manualActions.needingAnswer(
                                page.items().stream().map(Inbox.Item::id).toList()));
    }

    @PostMapping("/agents/{name}/inbox/read")
    RedirectView markRead(@PathVariable String name, @RequestParam String id) {
        return act(() -> inbox.markRead(Caller.ADMIN, name, List.of(id)).count() == 0
                ? Banner.refusal(
                        "Nothing was marked. The message is read already, is running, or its result is waited for")
                : Banner.ofDelivery("Marked read:", deliveries.get(Caller.ADMIN, id)));
    }
}
