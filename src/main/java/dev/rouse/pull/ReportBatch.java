package dev.rouse.pull;

import dev.rouse.delivery.admission.Admission;
import dev.rouse.json.Checks;
import dev.rouse.json.Json;
import dev.rouse.json.JsonErrors;
import dev.rouse.json.JsonLists;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/** Reports on many attempts. Each stays text until it is read by itself, so that a mistake in it refuses no other. */
record ReportBatch(
        @JsonDeserialize(using = ReportBatch.Reader.class) List<RawJson> reports) {

    private static final int MAX_REPORT_BYTES = 1 << 20;

    enum ReportType {
        HEARTBEAT,
        COMPLETE,
        FAIL
    }

    record Report(
            String attemptToken,
            ReportType type,
            @Nullable RawJson result,
            @Nullable FailureReport failure) {

        Report {
            Checks.required("attempt_token", attemptToken);
            Checks.required("type", type);
            if (result != null && type != ReportType.COMPLETE) {
                throw Problem.invalid("result", "belongs only to a report of the type complete");
            }
            if (failure != null && type != ReportType.FAIL) {
                throw Problem.invalid("failure", "belongs only to a report of the type fail");
            }
        }
    }

    ReportBatch {
        Checks.required("reports", reports);
    }

    Report read(int index) {
        byte[] json = reports.get(index).text().getBytes(StandardCharsets.UTF_8);
        try {
            Checks.count("", json.length, MAX_REPORT_BYTES, "bytes");
            return Json.MAPPER.readValue(json, Report.class);
        } catch (JacksonException e) {
            throw JsonErrors.describe(e);
        }
    }

    static final class Reader extends ValueDeserializer<List<RawJson>> {

        @Override
        public List<RawJson> deserialize(JsonParser parser, DeserializationContext context) {
            List<RawJson> reports = new ArrayList<>();
            JsonLists.read(parser, context, RawJson.class, report -> {
                reports.add(report);
                JsonLists.limit(reports.size(), Admission.MAX_AT_ONCE, "reports");
            });
            return reports;
        }
    }
}
