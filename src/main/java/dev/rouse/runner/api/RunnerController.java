package dev.rouse.runner.api;

import dev.rouse.access.Caller;
import dev.rouse.problem.Problem;
import dev.rouse.pull.AttemptReports;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Attempts")
@RestController
@RequestMapping("/api/v1/deliveries/{id}/run")
class RunnerController {

    private final RunnerReports reports;

    RunnerController(RunnerReports reports) {
        this.reports = reports;
    }

    @Operation(summary = "As a runner, begin a claimed attempt and get what its command needs (attempt token)")
    @PostMapping("/begin")
    RunSetup beginRun(Caller caller, @PathVariable String id, @RequestBody RunPlace place) {
        return reports.begin(attemptOf(caller, id), place);
    }

    @Operation(summary = "As a runner, send a heartbeat with the latest output (attempt token)")
    @PostMapping("/progress")
    RunStatus reportRunProgress(Caller caller, @PathVariable String id, @RequestBody RunProgress progress) {
        return reports.progress(attemptOf(caller, id), progress);
    }

    @Operation(summary = "As a runner, report the outcome, the usage and the session (attempt token)")
    @PostMapping("/end")
    RunStatus endRun(Caller caller, @PathVariable String id, @RequestBody RunEnd end) {
        return reports.end(attemptOf(caller, id), end);
    }

    private static Caller.AttemptId attemptOf(Caller caller, String id) {
        if (caller.role() != Caller.Role.REPORTER) {
            throw Problem.forbidden("This needs the attempt_token of a runner's claim as the bearer key");
        }
        return AttemptReports.attemptOf(caller, id);
    }
}
