package dev.rouse.pull;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.access.Caller;
import dev.rouse.access.Caller.AttemptId;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.database.Ids;
import dev.rouse.delivery.queue.OpenDeliveries;
import dev.rouse.dispatch.AttemptTokens;
import dev.rouse.problem.DatabaseErrors;
import dev.rouse.problem.Problem;
import dev.rouse.pull.ReportBatch.Report;
import dev.rouse.pull.ReportBatch.ReportType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Takes reports on many attempts of one agent, and answers each by itself. */
@Component
class BatchReports {

    /** @param index its place in the batch */
    private record Checked(int index, AttemptId attempt, Report report) {}

    private final Agents agents;
    private final AttemptTokens tokens;
    private final AttemptReports reports;
    private final AttemptEndings endings;
    private final OpenDeliveries open;

    BatchReports(
            Agents agents, AttemptTokens tokens, AttemptReports reports, AttemptEndings endings, OpenDeliveries open) {
        this.agents = agents;
        this.tokens = tokens;
        this.reports = reports;
        this.endings = endings;
        this.open = open;
    }

    List<ReportAnswer> take(Caller caller, String name, ReportBatch batch) {
        Agent agent = agents.requireOwn(caller, name);
        var answers = new ReportAnswer[batch.reports().size()];
        List<Checked> heartbeats = new ArrayList<>();
        List<Checked> ends = new ArrayList<>();
        for (int index = 0; index < answers.length; index++) {
            try {
                Report report = batch.read(index);
                (report.type() == ReportType.HEARTBEAT ? heartbeats : ends)
                        .add(new Checked(index, attemptOf(agent, report), report));
            } catch (Problem mistake) {
                answers[index] = ReportAnswer.of(mistake.in("reports[" + index + "]"), null);
            }
        }
        renew(heartbeats, answers);
        end(ends, answers);
        return List.of(answers);
    }

    private AttemptId attemptOf(Agent agent, Report report) {
        return tokens.attemptOf(report.attemptToken())
                .filter(attempt -> Ids.recipientOf(attempt.deliveryId()) == agent.id())
                .orElseThrow(() -> new Problem(
                                HttpStatus.UNAUTHORIZED, "unauthorized", "is not that of an attempt of " + agent.name())
                        .in("attempt_token"));
    }

    private void renew(List<Checked> heartbeats, ReportAnswer[] answers) {
        if (!heartbeats.isEmpty()) {
            Set<AttemptId> running =
                    open.heartbeat(heartbeats.stream().map(Checked::attempt).collect(Collectors.toSet()));
            for (Checked each : heartbeats) {
                answers[each.index()] = answer(each, () -> AttemptReports.heard(each.attempt(), running));
            }
        }
    }

    private void end(List<Checked> ends, ReportAnswer[] answers) {
        Iterator<AttemptEndings.Result> results =
                endings.settle(ends.stream().map(this::ending).toList()).iterator();
        for (Checked each : ends) {
            boolean success = each.report().type() == ReportType.COMPLETE;
            answers[each.index()] = answer(each, () -> reports.ended(each.attempt(), success, results.next()));
        }
    }

    private AttemptEndings.Ending ending(Checked checked) {
        Report report = checked.report();
        return report.type() == ReportType.COMPLETE
                ? reports.completing(checked.attempt(), report.result())
                : reports.failing(checked.attempt(), requireNonNullElse(report.failure(), FailureReport.EMPTY));
    }

    private static ReportAnswer answer(Checked report, Supplier<AttemptReported> reported) {
        try {
            return ReportAnswer.of(reported.get());
        } catch (Problem problem) {
            // So that a worker has one thing to repeat: the whole request.
            if (DatabaseErrors.isTransientOrBusy(problem)) {
                throw problem;
            }
            return ReportAnswer.of(problem, report.attempt().deliveryId());
        }
    }
}
