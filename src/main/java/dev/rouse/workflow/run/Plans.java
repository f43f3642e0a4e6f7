package dev.rouse.workflow.run;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.database.DatabaseClock;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import dev.rouse.template.JsonSlices;
import dev.rouse.template.Reference;
import dev.rouse.template.Template;
import dev.rouse.trigger.Addressing;
import dev.rouse.workflow.plan.Plan;
import dev.rouse.workflow.plan.Task;
import dev.rouse.workflow.plan.TaskReferences;
import dev.rouse.workflow.plan.TaskRequest;
import dev.rouse.workflow.plan.WorkflowRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Checks new plans, and caches stored ones: a plan never changes, and every step needs it. */
@Component
public class Plans {

    // Counted in characters of JSON, each of which can take tens of bytes once it is parsed.
    private static final long CACHE_SIZE =
            Math.max(2 << 20, Runtime.getRuntime().maxMemory() / 400);

    private record Sized(Plan plan, int size) {}

    private final Cache<UUID, Sized> stored = Caffeine.newBuilder()
            .maximumWeight(CACHE_SIZE)
            .weigher((UUID id, Sized sized) -> sized.size())
            .expireAfterAccess(Duration.ofMinutes(10))
            .build();
    private final WorkflowStore store;
    private final Agents agents;
    private final Addressing addressing;
    private final DatabaseClock clock;

    Plans(WorkflowStore store, Agents agents, Addressing addressing, DatabaseClock clock) {
        this.store = store;
        this.agents = agents;
        this.addressing = addressing;
        this.clock = clock;
    }

    public Plan of(UUID workflowId) {
        // Loaded outside the cache's lock: a thread blocked on it could hold the last database connection.
        Sized sized = stored.getIfPresent(workflowId);
        if (sized == null) {
            WorkflowStore.StatedPlan stated = store.planOf(workflowId);
            sized = new Sized(
                    Plan.of(List.of(Json.read(stated.tasks().text(), TaskRequest[].class)), stated.output()),
                    stated.size());
            stored.put(workflowId, sized);
        }
        return sized.plan();
    }

    /** Makes every check that is possible before the workflow runs. */
    public Plan check(WorkflowRequest request) {
        Plan plan = Plan.of(request.tasks(), request.output());
        Map<List<String>, Integer> listSizes = sizesOfInputLists(plan, request.input());
        int instances = 0;
        for (Task task : plan.order()) {
            instances += certainInstances(task, listSizes);
            try {
                checkAgentAndTime(task);
                Plan.checkInstances(instances);
            } catch (Problem problem) {
                throw Plan.coded(problem).in("tasks." + task.id());
            }
        }
        return plan;
    }

    private void checkAgentAndTime(Task task) {
        Instant until = task.stated().until();
        if (until != null && until.isAfter(clock.instant().plus(TaskRequest.LONGEST_WAIT))) {
            throw Problem.overLimit("until", "must be at most 30d away");
        }
        String name = task.agent();
        if (name != null) {
            Agent agent = agents.find(name)
                    .orElseThrow(() -> Problem.invalid("agent", "there is no agent " + Texts.quote(name)));
            if (!agent.hasTransport()) {
                throw Problem.invalid("agent", name + " has no transport, so nothing would run the task");
            }
            addressing.recipients(List.of(name));
        }
    }

    private static Map<List<String>, Integer> sizesOfInputLists(Plan plan, @Nullable RawJson input) {
        Set<List<String>> paths =
                plan.order().stream().flatMap(task -> inputList(task).stream()).collect(Collectors.toSet());
        return JsonSlices.pick(requireNonNullElse(input, JsonSlices.NULL), paths).entrySet().stream()
                .filter(found -> JsonSlices.isList(found.getValue()))
                .collect(Collectors.toMap(Map.Entry::getKey, found -> JsonSlices.count(found.getValue())));
    }

    private static int certainInstances(Task task, Map<List<String>, Integer> listSizes) {
        RawJson forEach = task.stated().forEach();
        if (forEach == null || (task.when() != null && !task.skipsByInstance())) {
            return 0;
        }
        return JsonSlices.isList(forEach)
                ? JsonSlices.count(forEach)
                : inputList(task).map(listSizes::get).orElse(0);
    }

    private static Optional<List<String>> inputList(Task task) {
        return Optional.ofNullable(task.forEach())
                .filter(Template::isOneReference)
                .flatMap(list -> list.references().findFirst())
                .filter(reference -> TaskReferences.kindOf(reference) == TaskReferences.Kind.INPUT)
                .map(Reference::path);
    }
}
