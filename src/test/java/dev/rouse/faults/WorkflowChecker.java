package dev.rouse.faults;

import dev.rouse.faults.Recipients.Call;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Holds a ledger's workflows against their plan. Their tasks' attempts are checked like those of any delivery. */
final class WorkflowChecker {

    private final Ledger ledger;
    private final Breaches breaches;
    private final Map<String, List<Call>> callsById;

    WorkflowChecker(Ledger ledger, Breaches breaches) {
        this.ledger = ledger;
        this.breaches = breaches;
        this.callsById = ledger.calls().stream().collect(Collectors.groupingBy(Call::id));
    }

    void check() {
        for (String id : ledger.acceptedWorkflows()) {
            Ledger.Workflow workflow = ledger.workflows().get(id);
            if (workflow == null || !Set.of("completed", "failed").contains(workflow.state())) {
                breaches.note(Breach.LOST, id, workflow);
            } else {
                checkEnd(id, workflow);
                Diamond.STEPS.forEach(step -> checkStart(id, step));
            }
        }
        ledger.workflows().keySet().stream()
                .filter(id -> !ledger.acceptedWorkflows().contains(id))
                .forEach(id -> breaches.note(Breach.INVENTED, id));
    }

    private void checkEnd(String id, Ledger.Workflow workflow) {
        if (workflow.notices().size() != 1) {
            breaches.note(workflow.notices().isEmpty() ? Breach.MISSING_NOTICE : Breach.SURPLUS_NOTICE, id, workflow);
            return;
        }
        JsonNode notice = workflow.notices().get(0);
        List<String> unfinished = Diamond.STEPS.stream()
                .filter(step -> calls(id, step).noneMatch(ledger::succeeded))
                .map(Diamond.Step::task)
                .toList();
        boolean right = workflow.state().equals("completed")
                ? unfinished.isEmpty()
                : unfinished.contains(notice.at("/payload/task").asString());
        if (!right || !notice.path("type").asString().equals("workflow_" + workflow.state())) {
            breaches.note(Breach.WRONG_END, id, unfinished, workflow);
        }
    }

    private void checkStart(String id, Diamond.Step step) {
        calls(id, step)
                .filter(call -> !step.needs().stream()
                        .allMatch(need -> calls(id, need)
                                .anyMatch(earlier -> ledger.succeeded(earlier) && earlier.ended() < call.began())))
                .forEach(call -> breaches.note(Breach.TASK_STARTED_EARLY, call));
    }

    private Stream<Call> calls(String id, Diamond.Step step) {
        return callsById.getOrDefault(id + "/" + step.name(), List.of()).stream();
    }
}
