package dev.rouse.schedule;

import dev.rouse.access.Caller;
import dev.rouse.json.Checks;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Schedules")
@RestController
@RequestMapping("/api/v1/schedules")
class ScheduleController {

    record Preview(
            @Nullable String cron,
            @Nullable Duration every,
            @Nullable String zone,
            @Nullable Instant after,
            @Nullable Integer count) {

        Preview {
            Checks.between("count", count, 1, 1_000);
        }
    }

    record Times(List<Instant> times) {}

    private final Schedules schedules;

    ScheduleController(Schedules schedules) {
        this.schedules = schedules;
    }

    @Operation(summary = "List schedules by name")
    @GetMapping
    Page<ScheduleView> listSchedules(
            Caller caller, @RequestParam @Nullable Integer limit, @RequestParam @Nullable String cursor) {
        return schedules.list(caller, Paging.of(limit, cursor));
    }

    @Operation(summary = "Read a schedule with its next ticks and its last run")
    @GetMapping("/{name}")
    ScheduleView getSchedule(Caller caller, @PathVariable String name) {
        return schedules.get(caller, name);
    }

    @Operation(summary = "Create (201) or replace a schedule")
    @PutMapping("/{name}")
    ResponseEntity<ScheduleView> putSchedule(Caller caller, @PathVariable String name, @RequestBody ScheduleSpec spec) {
        return schedules.put(caller, name, spec).reply();
    }

    @Operation(summary = "Delete a schedule; what it has sent goes on")
    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteSchedule(Caller caller, @PathVariable String name) {
        schedules.delete(caller, name);
    }

    @Operation(summary = "Skip a schedule's ticks until it is resumed")
    @PostMapping("/{name}/pause")
    ScheduleView pauseSchedule(Caller caller, @PathVariable String name) {
        return schedules.pause(caller, name);
    }

    @Operation(summary = "Go on with the next tick")
    @PostMapping("/{name}/resume")
    ScheduleView resumeSchedule(Caller caller, @PathVariable String name) {
        return schedules.resume(caller, name);
    }

    @Operation(summary = "Run a schedule once, now")
    @PostMapping("/{name}/run")
    @ResponseStatus(HttpStatus.ACCEPTED)
    ScheduleView runSchedule(Caller caller, @PathVariable String name) {
        return schedules.run(caller, name);
    }

    @Operation(summary = "Show when a crontab line or an interval would tick")
    @PostMapping("/preview")
    Times previewSchedule(Caller caller, @RequestBody Preview preview) {
        Timing timing = Timing.of(preview.cron(), preview.every(), preview.zone());
        return new Times(schedules.preview(caller, timing, preview.after(), preview.count()));
    }
}
