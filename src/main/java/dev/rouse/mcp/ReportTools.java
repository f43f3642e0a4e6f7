package dev.rouse.mcp;

import static dev.rouse.mcp.ToolEffect.ENDS;

import dev.rouse.access.Caller;
import dev.rouse.json.Checks;
import dev.rouse.json.RawJson;
import dev.rouse.pull.AttemptReported;
import dev.rouse.pull.AttemptReports;
import dev.rouse.pull.FailureReport;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.AsyncToolSpecification;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.ResolvableType;

/** The tools that end a delivery, as {@code /complete} and {@code /fail} do. */
@Lazy
@Configuration(proxyBeanMethods = false)
class ReportTools {

    private static final ResolvableType REPORTED = ResolvableType.forClass(AttemptReported.class);

    record Complete(@Nullable String id, @Nullable RawJson result) {}

    record Fail(
            @Nullable String id,
            @Nullable RawJson error,
            @Nullable RawJson errorType,
            @Nullable RawJson errorCode,
            @Nullable Boolean retryable,
            @Nullable RawJson retryAfter) {

        FailureReport report() {
            return new FailureReport(false, error, null, errorType, errorCode, retryable, retryAfter, null);
        }
    }

    @Bean
    List<AsyncToolSpecification> deliveryTools(AttemptReports reports) {
        return List.of(
                Tool.of(
                        "complete_delivery",
                        ENDS,
                        Complete.class,
                        REPORTED,
                        (caller, complete) ->
                                reports.complete(caller, deliveryId(caller, complete.id), complete.result)),
                Tool.of(
                        "fail_delivery",
                        ENDS,
                        Fail.class,
                        REPORTED,
                        (caller, fail) -> reports.fail(caller, deliveryId(caller, fail.id), fail.report())));
    }

    private static String deliveryId(Caller caller, @Nullable String stated) {
        return stated == null && caller.attempt() != null
                ? caller.attempt().deliveryId().toString()
                : Checks.required("id", stated);
    }
}
