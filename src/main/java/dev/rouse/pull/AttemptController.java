package dev.rouse.pull;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.access.Caller;
import dev.rouse.delivery.admission.Admission;
import dev.rouse.json.Checks;
import dev.rouse.json.RawJson;
import dev.rouse.paging.Page;
import dev.rouse.transport.Attempt;
import dev.rouse.transport.Call;
import dev.rouse.web.ReplyMemory;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Attempts")
@RestController
@RequestMapping("/api/v1")
class AttemptController {

    private static final int DEFAULT_LIMIT = 50;

    record Completion(@Nullable RawJson result) {}

    private final Claims claims;
    private final AttemptReports reports;
    private final BatchReports batches;
    private final ReplyMemory memory;

    AttemptController(Claims claims, AttemptReports reports, BatchReports batches, ReplyMemory memory) {
        this.claims = claims;
        this.reports = reports;
        this.batches = batches;
        this.memory = memory;
    }

    @Operation(summary = "Claim a pull agent's next delivery; 204 if there is none")
    @PostMapping("/agents/{name}/claim")
    CompletableFuture<ResponseEntity<Call>> claim(
            Caller caller,
            @PathVariable String name,
            @RequestParam @Nullable RunnerKind runner,
            @RequestParam @Nullable Duration wait,
            HttpServletRequest request)
            throws IOException {
        return claimUpTo(1, caller, name, runner, wait, request)
                .thenApply(claimed ->
                        claimed.isEmpty() ? ResponseEntity.noContent().build() : hand(claimed.get(0)));
    }

    @Operation(summary = "Claim up to 500 of a pull agent's deliveries")
    @PostMapping("/agents/{name}/claim/batch")
    CompletableFuture<Page<ClaimedCall>> claimBatch(
            Caller caller,
            @PathVariable String name,
            @RequestParam @Nullable Integer limit,
            @RequestParam @Nullable Duration wait,
            HttpServletRequest request)
            throws IOException {
        Checks.between("limit", limit, 1, Admission.MAX_AT_ONCE);
        return claimUpTo(requireNonNullElse(limit, DEFAULT_LIMIT), caller, name, null, wait, request)
                .thenApply(claimed -> new Page<>(claimed, null).map(ClaimedCall::of));
    }

    @Operation(summary = "Report on up to 500 attempts of an agent, each of which is answered by itself")
    @PostMapping("/agents/{name}/report/batch")
    Page<ReportAnswer> reportBatch(Caller caller, @PathVariable String name, @RequestBody ReportBatch batch) {
        return new Page<>(batches.take(caller, name, batch), null);
    }

    @Operation(summary = "Say that the attempt is still at work (attempt token)")
    @PostMapping("/deliveries/{id}/heartbeat")
    AttemptReported heartbeat(Caller caller, @PathVariable String id) {
        return reports.heartbeat(caller, id);
    }

    @Operation(summary = "Report success (attempt token), or answer for a manual agent")
    @PostMapping("/deliveries/{id}/complete")
    AttemptReported complete(
            Caller caller, @PathVariable String id, @RequestBody(required = false) @Nullable Completion completion) {
        return reports.complete(caller, id, completion == null ? null : completion.result());
    }

    @Operation(summary = "Report failure, with a failure envelope (attempt token), or refuse for a manual agent")
    @PostMapping("/deliveries/{id}/fail")
    AttemptReported fail(
            Caller caller, @PathVariable String id, @RequestBody(required = false) @Nullable FailureReport report) {
        return reports.fail(caller, id, requireNonNullElse(report, FailureReport.EMPTY));
    }

    private CompletableFuture<List<Attempt>> claimUpTo(
            int limit,
            Caller caller,
            String name,
            @Nullable RunnerKind runner,
            @Nullable Duration wait,
            HttpServletRequest request)
            throws IOException {
        var claimer = new Claimer(limit, memory.leaseFor(request));
        return claims.claim(caller, name, runner, wait, claimer, new DisconnectDetector(request)::hungUp);
    }

    private static ResponseEntity<Call> hand(Attempt attempt) {
        var reply = ResponseEntity.ok();
        attempt.trace().headers().forEach(reply::header);
        return reply.body(attempt.call());
    }
}
