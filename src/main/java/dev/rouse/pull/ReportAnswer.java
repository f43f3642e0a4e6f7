package dev.rouse.pull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rouse.delivery.State;
import dev.rouse.problem.Problem;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** What one report of a batch would have been answered by itself. */
@JsonInclude(JsonInclude.Include.NON_NULL)
record ReportAnswer(
        int status,
        @Nullable UUID id,
        @Nullable State state,
        @Nullable String code,
        @Nullable String detail) {

    static ReportAnswer of(AttemptReported reported) {
        return new ReportAnswer(HttpStatus.OK.value(), reported.id(), reported.state(), null, null);
    }

    /** @param id null if the report names no attempt of this agent */
    static ReportAnswer of(Problem problem, @Nullable UUID id) {
        return new ReportAnswer(problem.status().value(), id, null, problem.code(), problem.detail());
    }
}
