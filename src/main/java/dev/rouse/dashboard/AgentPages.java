package dev.rouse.dashboard;

import static dev.rouse.dashboard.page.PageResponses.act;
import static dev.rouse.dashboard.page.PageResponses.goTo;

import dev.rouse.access.Caller;
import dev.rouse.admin.AgentAdministration;
import dev.rouse.admin.AgentView;
import dev.rouse.agent.Agents;
import dev.rouse.agent.hold.Hold;
import dev.rouse.dashboard.page.Banner;
import dev.rouse.dashboard.page.Links;
import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.api.Deliveries;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import dev.rouse.usage.UsageSums;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.view.RedirectView;

/** The agents, one agent, and what can be done to it. */
@Controller
@RequestMapping("/ui/agents")
class AgentPages {

    private static final Paging LATEST = new Paging(10, null);

    private final AgentAdministration agents;
    private final Agents known;
    private final Deliveries deliveries;
    private final AgentSearch search;
    private final AdminMessages messages;
    private final UsageSums usage;
    private final DatabaseClock clock;

    AgentPages(
            AgentAdministration agents,
            Agents known,
            Deliveries deliveries,
            AgentSearch search,
            AdminMessages messages,
            UsageSums usage,
            DatabaseClock clock) {
        this.agents = agents;
        this.known = known;
        this.deliveries = deliveries;
        this.search = search;
        this.messages = messages;
        this.usage = usage;
        this.clock = clock;
    }

    @GetMapping
    ModelAndView agents(@RequestParam(defaultValue = "") String name, @RequestParam @Nullable String cursor) {
        Page<AgentView> page =
                search.namesWith(name, Paging.of(null, cursor)).map(found -> agents.get(Caller.ADMIN, found));
        Map<String, @Nullable Spending> spending = new HashMap<>();
        page.items().forEach(agent -> spending.put(agent.name(), spending(agent, Spending.PERIODS.subList(0, 1))));
        return new ModelAndView("agents", "page", page)
                .addObject("spending", spending)
                .addObject("name", name.strip());
    }

    @GetMapping("/{name}")
    ModelAndView agent(@PathVariable String name) {
        var received = Search.read(Map.of("to", name));
        var latest = deliveries.list(Caller.ADMIN, received, Deliveries.Order.NEWEST, LATEST);
        AgentView agent = agents.get(Caller.ADMIN, name);
        boolean fallsBack = known.require(name).blockedBy(clock.instant()) == Hold.State.ACTIVE;
        return new ModelAndView("agent", "agent", agent)
                .addObject("fallsBack", fallsBack)
                .addObject("spending", spending(agent, Spending.PERIODS))
                .addObject("latest", latest.items());
    }

    @PostMapping("/{name}/pause")
    RedirectView pause(@PathVariable String name, @RequestParam(defaultValue = "") String reason) {
        return act(() -> Banner.ofAgent(
                "Paused",
                agents.pause(Caller.ADMIN, name, reason.isBlank() ? null : reason)
                        .name()));
    }

    @PostMapping("/{name}/resume")
    RedirectView resume(@PathVariable String name) {
        return act(() ->
                Banner.ofAgent("Resumed", agents.resume(Caller.ADMIN, name).name()));
    }

    @PostMapping("/{name}/test")
    RedirectView test(@PathVariable String name, @RequestParam String content) {
        return goTo(Links.delivery(messages.send(Map.of("to", name, "type", "test", "content", content))
                .id()));
    }

    private @Nullable Spending spending(AgentView agent, List<Duration> periods) {
        return Spending.of(
                agent,
                periods,
                period -> usage.of(Caller.ADMIN, agent.name(), clock.instant().minus(period)));
    }
}
