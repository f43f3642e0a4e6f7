package dev.rouse.dashboard;

import static dev.rouse.dashboard.page.PageResponses.act;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.dashboard.page.Banner;
import dev.rouse.delivery.State;
import dev.rouse.delivery.api.DeliverySearch;
import dev.rouse.inbox.Threads;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.view.RedirectView;

/** Threads, as conversations. */
@Controller
@RequestMapping("/ui/threads")
public class ThreadPages {

    /** How many of a message's deliveries are shown. */
    public static final int MAX_RECIPIENTS = 10;

    private final Threads threads;
    private final DeliverySearch deliveries;
    private final AdminMessages messages;

    ThreadPages(Threads threads, DeliverySearch deliveries, AdminMessages messages) {
        this.threads = threads;
        this.deliveries = deliveries;
        this.messages = messages;
    }

    @GetMapping
    ModelAndView threads(@RequestParam @Nullable String cursor) {
        return new ModelAndView("threads", "page", threads.list(Caller.ADMIN, Paging.of(null, cursor)));
    }

    @GetMapping("/messages")
    ModelAndView thread(@RequestParam("thread_key") String threadKey, @RequestParam @Nullable String cursor) {
        Page<Threads.Entry> page = threads.latestMessages(Caller.ADMIN, threadKey, Paging.of(null, cursor));
        List<UUID> unsettled = page.items().stream()
                .flatMap(entry -> entry.deliveries().stream().limit(MAX_RECIPIENTS))
                .filter(delivery -> delivery.state().isOpen() || delivery.state() == State.FAILED)
                .map(Threads.Delivery::id)
                .toList();
        return new ModelAndView("thread", "threadKey", threadKey)
                .addObject("page", page)
                .addObject("unsettled", deliveries.byIds(unsettled))
                .addObject("members", members(page.items()));
    }

    @PostMapping("/messages")
    RedirectView send(
            @RequestParam("thread_key") String threadKey, @RequestParam String to, @RequestParam String content) {
        // Browsers send each line break of a form as two characters.
        var fields = Map.of("to", to, "thread_key", threadKey, "content", content.replace("\r\n", "\n"));
        return act(() -> Banner.ofDelivery("Sent", messages.send(fields)));
    }

    /** Whom to write to, the latest recipient first. */
    private static List<String> members(List<Threads.Entry> newestFirst) {
        return newestFirst.stream()
                .filter(entry -> !entry.from().equals(Agent.SYSTEM))
                .flatMap(entry -> Stream.concat(entry.to().stream().limit(MAX_RECIPIENTS), Stream.of(entry.from())))
                .filter(name -> !name.equals(Caller.ADMIN.name()))
                .distinct()
                .toList();
    }
}
