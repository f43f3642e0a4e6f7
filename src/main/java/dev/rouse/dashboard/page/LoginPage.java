package dev.rouse.dashboard.page;

import java.security.Principal;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

/** The form that asks for the admin key. */
@Controller
class LoginPage {

    /** @param undone an action was asked for after the login had ended */
    @GetMapping("/login")
    ModelAndView login(
            @RequestParam @Nullable String next,
            @RequestParam(defaultValue = "false") boolean refused,
            @RequestParam(defaultValue = "false") boolean undone,
            @Nullable Principal loggedIn) {
        return loggedIn != null && !refused
                ? new ModelAndView(PageResponses.goTo(Links.ownPage(next)))
                : new ModelAndView("login", "next", Links.ownPage(next))
                        .addObject("refused", refused)
                        .addObject("undone", undone);
    }
}
