package dev.rouse.dashboard;

import static dev.rouse.dashboard.page.PageResponses.act;

import dev.rouse.access.Caller;
import dev.rouse.dashboard.page.Banner;
import dev.rouse.dashboard.page.Formats;
import dev.rouse.dashboard.page.Links;
import dev.rouse.delivery.api.BulkActions;
import dev.rouse.delivery.api.DeliveryFilter;
import dev.rouse.problem.Problem;
import java.time.Instant;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.view.RedirectView;

/** Retries or cancels all that a filter matches, after showing how many that is. It acts on no others. */
@Controller
@RequestMapping("/ui/bulk")
public class BulkPages {

    /** Counting takes a look at every match, so more are counted only on request. */
    public static final int COUNTED_AT_ONCE = 5_000;

    private final BulkActions bulk;

    BulkPages(BulkActions bulk) {
        this.bulk = bulk;
    }

    @GetMapping("/retry")
    ModelAndView countRetry(@RequestParam Map<String, String> form) {
        DeliveryFilter counted = toCount(form);
        BulkActions.RetryPreview preview = bulk.previewRetry(Caller.ADMIN, counted);
        return confirmation("Retry", form, counted, preview.safe(), preview.forced());
    }

    @GetMapping("/cancel")
    ModelAndView countCancel(@RequestParam Map<String, String> form) {
        DeliveryFilter counted = toCount(form);
        BulkActions.Count count = bulk.cancel(Caller.ADMIN, BulkActions.Request.dryRunOf(counted));
        return confirmation("Cancel", form, counted, count, count);
    }

    @PostMapping("/retry")
    RedirectView retry(
            @RequestParam Map<String, String> form,
            @RequestParam("as_of") Instant asOf,
            @RequestParam int shown,
            @RequestParam(defaultValue = "false") boolean force) {
        var request = new BulkActions.Request(filterIn(form), false, force, asOf, shown);
        return act(() -> banner("Retried", bulk.retry(Caller.ADMIN, request), shown, form));
    }

    @PostMapping("/cancel")
    RedirectView cancel(
            @RequestParam Map<String, String> form, @RequestParam("as_of") Instant asOf, @RequestParam int shown) {
        var request = new BulkActions.Request(filterIn(form), false, false, asOf, shown);
        return act(() -> banner("Canceled", bulk.cancel(Caller.ADMIN, request), shown, form));
    }

    private DeliveryFilter toCount(Map<String, String> form) {
        DeliveryFilter asked = filterIn(form);
        return form.containsKey("all")
                ? asked
                : bulk.narrowToOldest(Caller.ADMIN, asked, COUNTED_AT_ONCE).orElse(asked);
    }

    private static DeliveryFilter filterIn(Map<String, String> form) {
        if (!form.getOrDefault("q", "").isBlank()) {
            throw Problem.invalid("What a search finds cannot be changed in bulk. Go back, and empty the search box");
        }
        return Search.read(form);
    }

    private static ModelAndView confirmation(
            String verb,
            Map<String, String> form,
            DeliveryFilter counted,
            BulkActions.Count safe,
            BulkActions.Count forced) {
        DeliveryFilter asked = Search.read(form);
        String list = form.get("list");
        return new ModelAndView("bulk", "verb", verb)
                .addObject("filter", counted)
                .addObject("partial", !counted.equals(asked))
                .addObject("safe", safe)
                .addObject("forced", forced)
                .addObject("next", Links.ownPage(list == null ? null : Search.link(list, asked)));
    }

    private static Banner banner(String verb, BulkActions.Count done, int shown, Map<String, String> form) {
        String to = form.getOrDefault("agents", "");
        return Banner.of(
                done.count() == shown
                        ? "%s %s to %s".formatted(verb, Formats.deliveries(shown), to)
                        : "%s %s of the %s to %s. The others had moved on"
                                .formatted(verb, Formats.number(done.count()), Formats.deliveries(shown), to));
    }
}
