package dev.rouse.dashboard;

import static dev.rouse.dashboard.page.PageResponses.act;

import dev.rouse.access.Caller;
import dev.rouse.dashboard.page.Banner;
import dev.rouse.dashboard.page.Links;
import dev.rouse.paging.Paging;
import dev.rouse.schedule.ScheduleView;
import dev.rouse.schedule.Schedules;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.view.RedirectView;

/** The schedules, one schedule, and what can be done to it. */
@Controller
@RequestMapping("/ui/schedules")
class SchedulePages {

    private final Schedules schedules;

    SchedulePages(Schedules schedules) {
        this.schedules = schedules;
    }

    @GetMapping
    ModelAndView schedules(@RequestParam @Nullable String cursor) {
        return new ModelAndView("schedules", "page", schedules.list(Caller.ADMIN, Paging.of(null, cursor)));
    }

    @GetMapping("/{name}")
    ModelAndView schedule(@PathVariable String name) {
        return new ModelAndView("schedule", "schedule", schedules.get(Caller.ADMIN, name));
    }

    @PostMapping("/{name}/pause")
    RedirectView pause(@PathVariable String name) {
        return act(() -> banner("Paused", schedules.pause(Caller.ADMIN, name)));
    }

    @PostMapping("/{name}/resume")
    RedirectView resume(@PathVariable String name) {
        return act(() -> banner("Resumed", schedules.resume(Caller.ADMIN, name)));
    }

    @PostMapping("/{name}/run")
    RedirectView run(@PathVariable String name) {
        return act(() -> banner("Started a run of", schedules.run(Caller.ADMIN, name)));
    }

    private static Banner banner(String verb, ScheduleView schedule) {
        return Banner.of(verb, schedule.name(), Links.schedule(schedule.name()));
    }
}
