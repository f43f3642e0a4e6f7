package dev.rouse.workflow.run;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.access.Caller;
import dev.rouse.database.Rows;
import dev.rouse.delivery.Origin;
import dev.rouse.delivery.TraceContext;
import dev.rouse.json.EnumNames;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.paging.Listing;
import dev.rouse.paging.Page;
import dev.rouse.paging.Pages;
import dev.rouse.paging.Paging;
import dev.rouse.problem.Problem;
import dev.rouse.template.JsonSlices;
import dev.rouse.workflow.plan.WorkflowRequest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores new workflows, reads their plans, and lists them. */
@Repository
public class WorkflowStore {

    private static final String INSERT = """
            insert into workflow (id, created_at, due_at, starter_id, source_id, hops, chain_id, traceparent, tracestate,
                                  name, thread_key, tasks, input, overlap, output_template)
            values (?, rouse_now(), rouse_now(), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            on conflict do nothing
            """;
    private static final String SUMMARIES = """
            select id, name, (select name from agent where id = starter_id) as "from", source_id, thread_key,
                   upper(state) as state, continued_failures, created_at, ended_at, 0 as bytes
            from %s as w
            """;

    record StatedPlan(RawJson tasks, @Nullable RawJson output) {

        int size() {
            return tasks.text().length() + (output == null ? 0 : output.text().length());
        }
    }

    private final JdbcClient jdbc;
    private final Pages pages;

    WorkflowStore(JdbcClient jdbc, Pages pages) {
        this.jdbc = jdbc;
        this.pages = pages;
    }

    /** False if that id or source id is there already. */
    public boolean insert(UUID id, Origin origin, WorkflowRequest request) {
        return jdbc.sql(INSERT)
                        .param(id)
                        .param(origin.senderId())
                        .param(origin.sourceId())
                        .param(origin.lineage().hops())
                        .param(origin.lineage().chainId())
                        .param(origin.trace().traceparent())
                        .param(origin.trace().tracestate())
                        .param(request.name())
                        .param(request.threadKey())
                        .param(Json.write(request.tasks()))
                        .param(RawJson.textOf(request.input()))
                        .param(EnumNames.of(request.overlapOrDefault()))
                        .param(RawJson.textOf(request.output()))
                        .update()
                == 1;
    }

    StatedPlan planOf(UUID id) {
        return jdbc.sql("select tasks, output_template from workflow where id = ?")
                .param(id)
                .query((row, number) -> new StatedPlan(
                        new RawJson(row.getString("tasks")), RawJson.ofStored(row.getString("output_template"))))
                .optional()
                .orElseThrow(() -> Problem.notFound("workflow", id));
    }

    /** The starter's workflows that run under this thread key, the newest first. */
    List<UUID> runningIn(int starterId, String threadKey) {
        return jdbc.sql(
                        "select id from workflow where starter_id = ? and thread_key = ? and ended_at is null order by id desc")
                .params(starterId, threadKey)
                .query((row, number) -> Rows.id(row, "id"))
                .list();
    }

    void saveOutput(UUID id, RawJson output) {
        jdbc.sql("update workflow set output = ? where id = ?")
                .params(output.text(), id)
                .update();
    }

    public RawJson outputOf(UUID id) {
        return new RawJson(text("select coalesce(output, 'null') from workflow where id = ?", id));
    }

    public RawJson inputOf(UUID id) {
        return new RawJson(text("select coalesce(input, 'null') from workflow where id = ?", id));
    }

    /** The first field in which a request differs from the one that started this workflow. */
    public Optional<String> difference(WorkflowRow row, WorkflowRequest request, TraceContext trace) {
        WorkflowSummary stored = row.summary("");
        RawJson input = requireNonNullElse(request.input(), JsonSlices.NULL);
        StatedPlan plan = planOf(row.id());
        return Stream.of(
                        Map.entry(
                                "the hook that sent it",
                                row.originOfTasks().trace().hasSameHookAs(trace)),
                        Map.entry("name", Objects.equals(stored.name(), request.name())),
                        Map.entry("thread_key", Objects.equals(stored.threadKey(), request.threadKey())),
                        Map.entry("input", inputOf(row.id()).sameValueAs(input)),
                        Map.entry("tasks", plan.tasks().sameValueAs(RawJson.of(request.tasks()))),
                        Map.entry(
                                "output",
                                requireNonNullElse(plan.output(), JsonSlices.NULL)
                                        .sameValueAs(requireNonNullElse(request.output(), JsonSlices.NULL))))
                .filter(field -> !field.getValue())
                .map(Map.Entry::getKey)
                .findFirst();
    }

    public Page<WorkflowSummary> list(
            Caller caller, @Nullable WorkflowState state, @Nullable String threadKey, Paging paging) {
        Listing listing = new Listing(List.of("workflow"), "id desc")
                .whereAgent("starter_id", caller.scope())
                .whereIndexed("state = ?", EnumNames.ofNullable(state))
                .whereIndexed("thread_key = ?", threadKey)
                .where("id < ?", paging.after(0, UUID::fromString));
        var mapper = new DataClassRowMapper<>(WorkflowSummary.class);
        return pages.read(SUMMARIES, listing, paging, mapper, workflow -> Paging.cursorAt(workflow.id()));
    }

    private String text(String query, UUID id) {
        return jdbc.sql(query)
                .param(id)
                .query(String.class)
                .optional()
                .orElseThrow(() -> Problem.notFound("workflow", id));
    }
}
