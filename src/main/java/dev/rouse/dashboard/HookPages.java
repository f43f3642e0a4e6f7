package dev.rouse.dashboard;

import dev.rouse.access.Caller;
import dev.rouse.hook.HookView;
import dev.rouse.hook.Hooks;
import dev.rouse.hook.RecentRequests;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** The hooks, and one hook with its latest requests. */
@Controller
@RequestMapping("/ui/hooks")
class HookPages {

    private final Hooks hooks;

    HookPages(Hooks hooks) {
        this.hooks = hooks;
    }

    @GetMapping
    ModelAndView hooks(@RequestParam @Nullable String cursor) {
        Page<HookView> page = hooks.list(Caller.ADMIN, Paging.of(null, cursor));
        Map<String, RecentRequests.Entry> latest = new HashMap<>();
        page.items()
                .forEach(hook ->
                        requestsOf(hook).stream().findFirst().ifPresent(request -> latest.put(hook.name(), request)));
        return new ModelAndView("hooks", "page", page).addObject("latest", latest);
    }

    @GetMapping("/{name}")
    ModelAndView hook(@PathVariable String name) {
        HookView hook = hooks.get(Caller.ADMIN, name);
        return new ModelAndView("hook", "hook", hook).addObject("requests", requestsOf(hook));
    }

    private List<RecentRequests.Entry> requestsOf(HookView hook) {
        return hooks.requests(Caller.ADMIN, hook.name()).items();
    }
}
