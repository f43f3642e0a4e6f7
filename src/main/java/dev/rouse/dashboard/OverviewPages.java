package dev.rouse.dashboard;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.access.Caller;
import dev.rouse.admin.Summaries;
import dev.rouse.delivery.State;
import dev.rouse.delivery.api.DeliveryFilter;
import dev.rouse.delivery.api.FailedDeliveries;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** The overview of what is stuck or failed, and why. */
@Controller
class OverviewPages {

    private static final DeliveryFilter FAILED = Search.read(Map.of(), State.FAILED);
    private static final Paging FEW = new Paging(4, null);
    private static final int STUCK_IN_OVERVIEW = 6;
    private static final int STUCK_IN_LIST = 100;

    private final Summaries summaries;
    private final StuckAgents stuckAgents;
    private final OutcomeCounts outcomes;
    private final FailedDeliveries failed;
    private final Questions questions;
    private final AgentSearch agents;

    OverviewPages(
            Summaries summaries,
            StuckAgents stuckAgents,
            OutcomeCounts outcomes,
            FailedDeliveries failed,
            Questions questions,
            AgentSearch agents) {
        this.summaries = summaries;
        this.stuckAgents = stuckAgents;
        this.outcomes = outcomes;
        this.failed = failed;
        this.questions = questions;
        this.agents = agents;
    }

    @GetMapping("/")
    ModelAndView overview(@RequestParam(defaultValue = "hour") Period period) {
        Summaries.Summary summary = summaries.summarize(Caller.ADMIN, Integer.MAX_VALUE);
        return new ModelAndView("overview", "summary", summary)
                .addObject("stuck", stuckAgents.in(summary, 0, STUCK_IN_OVERVIEW))
                .addObject("chart", new Chart(period, outcomes.over(period)))
                .addObject(
                        "failed",
                        failed.latestUnresolved(Caller.ADMIN, FAILED, FEW).items())
                .addObject("questions", questions.count())
                .addObject("hasAgents", !agents.namesWith("", FEW).items().isEmpty());
    }

    @GetMapping("/ui/held")
    ModelAndView stuck(@RequestParam @Nullable String cursor) {
        int skip =
                requireNonNullElse(Paging.of(null, cursor).after(0, place -> Math.max(0, Integer.parseInt(place))), 0);
        StuckAgents.Found stuck =
                stuckAgents.in(summaries.summarize(Caller.ADMIN, Integer.MAX_VALUE), skip, STUCK_IN_LIST);
        String next = stuck.total() - skip > STUCK_IN_LIST ? Paging.cursorAt(skip + STUCK_IN_LIST) : null;
        return new ModelAndView("held", "total", stuck.total()).addObject("page", new Page<>(stuck.listed(), next));
    }
}
