package dev.rouse.dashboard;

import static dev.rouse.dashboard.page.PageResponses.act;

import dev.rouse.access.Caller;
import dev.rouse.dashboard.page.Banner;
import dev.rouse.delivery.api.Deliveries;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.paging.Paging;
import dev.rouse.pull.AttemptReports;
import dev.rouse.pull.FailureReport;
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

/** What awaits an answer, and the answers. */
@Controller
@RequestMapping("/ui")
class AnswerPages {

    private static final int IN_PAGE = 10;

    private final Questions questions;
    private final AttemptReports reports;
    private final Deliveries deliveries;

    AnswerPages(Questions questions, AttemptReports reports, Deliveries deliveries) {
        this.questions = questions;
        this.reports = reports;
        this.deliveries = deliveries;
    }

    @GetMapping("/answers")
    ModelAndView answers(@RequestParam @Nullable String cursor) {
        return new ModelAndView("answers", "page", questions.page(Paging.of(IN_PAGE, cursor)));
    }

    @PostMapping("/deliveries/{id}/answer")
    RedirectView answer(
            @PathVariable String id, @RequestParam boolean approve, @RequestParam(defaultValue = "") String note) {
        String said = note.replace("\r\n", "\n").strip();
        return act(() -> {
            if (approve) {
                reports.complete(Caller.ADMIN, id, RawJson.of(said.isEmpty() ? "approved" : said));
            } else {
                reports.fail(
                        Caller.ADMIN,
                        id,
                        Json.MAPPER.convertValue(
                                said.isEmpty() ? Map.of() : Map.of("error", said), FailureReport.class));
            }
            return Banner.ofDelivery(approve ? "Approved" : "Refused", deliveries.get(Caller.ADMIN, id));
        });
    }
}
