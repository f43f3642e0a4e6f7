package dev.rouse.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rouse.json.Json;
import dev.rouse.json.JsonErrors;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.template.JsonSlices;
import dev.rouse.template.Reference;
import dev.rouse.template.Roots;
import dev.rouse.trigger.SendRequest;
import dev.rouse.trigger.TriggerRequest;
import dev.rouse.workflow.plan.WorkflowRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** A source's trigger or workflow, before its references are filled in. */
public final class SendTemplate {

    private static final Set<String> FILLED_BY_WORKFLOW = Set.of("output");
    private static final Set<String> FILLED_BY_TASK =
            Set.of("thread_key", "subject", "content", "payload", "for_each", "when");

    /** As for a plan that is posted. */
    private static final int MAX_PLAN_SIZE = 1 << 20;

    private final String from;
    private final boolean isWorkflow;
    private final ObjectTemplate body;
    private final List<ObjectTemplate> tasks;

    public SendTemplate(SourceSpec spec, Roots roots) {
        if ((spec.trigger() == null) == (spec.workflow() == null)) {
            throw Problem.invalid("needs exactly one of trigger and workflow");
        }
        from = SourceSpec.orAdmin(spec.from());
        isWorkflow = spec.workflow() != null;
        RawJson stated = requireNonNull(isWorkflow ? spec.workflow() : spec.trigger());
        body = ObjectTemplate.at(
                field(), () -> new ObjectTemplate(stated, roots, isWorkflow ? FILLED_BY_WORKFLOW : Set.of()));
        if (body.stated("from") != null) {
            throw Problem.invalid(field() + ".from", "belongs beside " + field() + ", not inside it");
        }
        RawJson list = body.stated("tasks");
        List<RawJson> items =
                isWorkflow && list != null && JsonSlices.isList(list) ? JsonSlices.items(list) : List.of();
        tasks = IntStream.range(0, items.size())
                .mapToObj(i -> ObjectTemplate.at("workflow." + place(i), () -> task(items.get(i), roots)))
                .toList();
    }

    public String from() {
        return from;
    }

    /** The field of the source that holds this template. */
    public String field() {
        return isWorkflow ? "workflow" : "trigger";
    }

    /** The source id as it was written. */
    public Optional<String> statedSourceId() {
        return Optional.ofNullable(body.stated("source_id")).map(RawJson::plainText);
    }

    public Stream<Reference> references() {
        return Stream.concat(Stream.of(body), tasks.stream()).flatMap(object -> object.references().stream());
    }

    /** The source id that the template states, if its references have values. */
    public Optional<String> sourceIdIn(Function<Reference, RawJson> values) {
        try {
            return Optional.of(body.fill("source_id", values))
                    .filter(id -> !id.equals(JsonSlices.NULL))
                    .map(RawJson::plainText);
        } catch (Problem missing) {
            return Optional.empty();
        }
    }

    /** @param sourceId takes the place of the template's own */
    public SendRequest fill(Function<Reference, RawJson> values, @Nullable String sourceId) {
        return ObjectTemplate.at(field(), () -> {
            Map<String, RawJson> fields = body.fill(values);
            fields.put("source_id", sourceId == null ? JsonSlices.NULL : RawJson.of(sourceId));
            return read(fields, task -> task.fill(values));
        });
    }

    /** The request with stand-ins for its references, which shows every mistake that does not depend on their values. */
    SendRequest sample() {
        return ObjectTemplate.at(field(), () -> read(body.sample(), ObjectTemplate::sample));
    }

    private SendRequest read(Map<String, RawJson> fields, Function<ObjectTemplate, Map<String, RawJson>> fill) {
        fields.put("from", RawJson.of(from));
        if (!tasks.isEmpty()) {
            fields.put("tasks", plan(fill));
        }
        try {
            byte[] json = Json.MAPPER.writeValueAsBytes(fields);
            return isWorkflow
                    ? Json.MAPPER.readValue(json, WorkflowRequest.class)
                    : Json.MAPPER.readValue(json, TriggerRequest.class);
        } catch (JacksonException mistake) {
            throw JsonErrors.describe(mistake);
        }
    }

    private RawJson plan(Function<ObjectTemplate, Map<String, RawJson>> fill) {
        var plan = new StringJoiner(",", "[", "]");
        for (int i = 0; i < tasks.size(); i++) {
            ObjectTemplate task = tasks.get(i);
            plan.add(Json.write(ObjectTemplate.at(place(i), () -> fill.apply(task))));
            if (plan.length() > MAX_PLAN_SIZE) {
                throw Problem.overLimit("tasks", "are over 1 MiB once they are filled in; put large values into input");
            }
        }
        return new RawJson(plan.toString());
    }

    private static ObjectTemplate task(RawJson stated, Roots roots) {
        var task = new ObjectTemplate(stated, roots, FILLED_BY_TASK);
        String id = requireNonNullElse(task.stated("id"), JsonSlices.NULL).plainText();
        if (roots.accepts().test(new Reference("", id, List.of("result")))) {
            throw Problem.invalid("id", "${%s…} has another meaning here; give the task another id".formatted(id));
        }
        return task;
    }

    private static String place(int task) {
        return "tasks[" + task + "]";
    }
}
