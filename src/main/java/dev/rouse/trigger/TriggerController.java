package dev.rouse.trigger;

import dev.rouse.access.Authenticator;
import dev.rouse.access.Caller;
import dev.rouse.delivery.TraceContext;
import dev.rouse.paging.Page;
import dev.rouse.problem.Problem;
import dev.rouse.web.DirectRoutes;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Triggers")
@RestController
@RequestMapping(TriggerController.PATH)
class TriggerController {
    static final String PATH = "/api/v1/triggers";

    private final Intake intake;
    private final TriggerReader reader;

    TriggerController(Intake intake, TriggerReader reader, DirectRoutes routes, Authenticator authenticator) {
        this.intake = intake;
        this.reader = reader;
        routes.post(
                PATH,
                request -> sendTrigger(
                        authenticator.identify(request.getHeaders().get(HttpHeaders.AUTHORIZATION), PATH),
                        request.header("Idempotency-Key"),
                        request.header("traceparent"),
                        request.header("tracestate"),
                        request.body(TriggerRequest.class)));
    }

    @Operation(summary = "Send a trigger: 202 once it is committed, 200 for a repeat")
    @PostMapping
    CompletableFuture<ResponseEntity<TriggerView>> sendTrigger(
            Caller caller,
            @RequestHeader("Idempotency-Key") @Nullable String idempotencyKey,
            @RequestHeader @Nullable String traceparent,
            @RequestHeader @Nullable String tracestate,
            @RequestBody TriggerRequest request) {
        return intake.accept(
                        new SendContext(caller, idempotencyKey, TraceContext.ofHeaders(traceparent, tracestate)),
                        request)
                .thenApply(accepted -> answer(accepted.added(), accepted.trigger()));
    }

    @Operation(summary = "Send up to 1,000 triggers, all or nothing")
    @PostMapping("/batch")
    ResponseEntity<Page<TriggerView>> sendBatch(
            Caller caller,
            @RequestHeader("Idempotency-Key") @Nullable String idempotencyKey,
            @RequestHeader @Nullable String traceparent,
            @RequestHeader @Nullable String tracestate,
            @RequestBody Batch batch) {
        if (idempotencyKey != null) {
            throw Problem.invalid("Idempotency-Key", "names one trigger; in a batch, give each its own source_id");
        }
        List<Intake.Accepted> accepted = intake.acceptAll(
                new SendContext(caller, null, TraceContext.ofHeaders(traceparent, tracestate)), batch.triggers());
        return answer(
                accepted.stream().anyMatch(Intake.Accepted::added),
                new Page<>(accepted, null).map(Intake.Accepted::trigger));
    }

    @Operation(summary = "Read a trigger, waiting if asked until every delivery has ended")
    @GetMapping("/{id}")
    CompletableFuture<TriggerView> getTrigger(
            Caller caller, @PathVariable String id, @RequestParam @Nullable Duration wait) {
        return reader.get(caller, id, wait);
    }

    private static <T> ResponseEntity<T> answer(boolean added, T body) {
        return ResponseEntity.status(added ? HttpStatus.ACCEPTED : HttpStatus.OK)
                .body(body);
    }
}
