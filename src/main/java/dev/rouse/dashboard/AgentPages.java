package dev.rouse.dashboard;

import static dev.rouse.dashboard.PageResponses.act;
import static dev.rouse.dashboard.PageResponses.goTo;

import dev.rouse.access.Caller;
import dev.rouse.admin.AgentAdministration;
import dev.rouse.delivery.api.Deliveries;
import dev.rouse.delivery.api.DeliveryFilter;
import dev.rouse.paging.Paging;
import dev.rouse.trigger.Intake;
import dev.rouse.trigger.SendContext;
import dev.rouse.trigger.TriggerRequest;
import dev.rouse.trigger.TriggerView;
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

/** The agents, one agent, and what can be done to it. */
@Controller
@RequestMapping("/ui/agents")
class AgentPages {

    private static final Paging LATEST = new Paging(10, null);

    private final AgentAdministration agents;
    private final Deliveries deliveries;
    private final Intake intake;

    AgentPages(AgentAdministration agents, Deliveries deliveries, Intake intake) {
        this.agents = agents;
        this.deliveries = deliveries;
        this.intake = intake;
    }

    @GetMapping
    ModelAndView agents(@RequestParam(defaultValue = "") String name, @RequestParam @Nullable String cursor) {
        if (!name.isBlank()) {
            return new ModelAndView(
                    goTo(Links.agent(agents.get(Caller.ADMIN, name).name())));
        }
        return new ModelAndView("agents", "page", agents.list(Caller.ADMIN, Paging.of(null, cursor)));
    }

    @GetMapping("/{name}")
    ModelAndView agent(@PathVariable String name) {
        var received = new DeliveryFilter(null, name, null, null, null, null, null);
        var latest = deliveries.list(Caller.ADMIN, received, Deliveries.Order.NEWEST, LATEST);
        return new ModelAndView("agent", "agent", agents.get(Caller.ADMIN, name)).addObject("latest", latest.items());
    }

    @PostMapping("/{name}/pause")
    RedirectView pause(@PathVariable String name, @RequestParam(defaultValue = "") String reason) {
        return act(() -> "Paused "
                + agents.pause(Caller.ADMIN, name, reason.isBlank() ? null : reason)
                        .name());
    }

    @PostMapping("/{name}/resume")
    RedirectView resume(@PathVariable String name) {
        return act(() -> "Resumed " + agents.resume(Caller.ADMIN, name).name());
    }

    @PostMapping("/{name}/test")
    RedirectView test(@PathVariable String name, @RequestParam String content) {
        var request = new TriggerRequest(
                null,
                List.of(name),
                null,
                null,
                "test",
                null,
                null,
                null,
                content,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
        TriggerView trigger =
                intake.accept(SendContext.by(Caller.ADMIN), request).join().trigger();
        return goTo(Links.delivery(trigger.deliveries().get(0).id()));
    }
}
