package dev.rouse.runner.api;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.AgentSpec;
import dev.rouse.agent.Agents;
import dev.rouse.agent.Transport;
import dev.rouse.command.Conversation;
import dev.rouse.command.History;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.queue.OpenDeliveries;
import dev.rouse.dispatch.AttemptTokens;
import dev.rouse.failure.Failure;
import dev.rouse.json.Json;
import dev.rouse.output.RunnerOutputWriter;
import dev.rouse.pull.AttemptReports;
import dev.rouse.pull.RunnerAttempts;
import dev.rouse.session.Sessions;
import dev.rouse.transport.CommandOutcome;
import dev.rouse.usage.UsageRecorder;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/** Gives a runner's attempts the sessions, live output and usage of a local command. Each call may be repeated, on any node. */
@Service
class RunnerReports {

    private final RunnerAttempts runs;
    private final AttemptReports reports;
    private final AttemptTokens tokens;
    private final OpenDeliveries open;
    private final Agents agents;
    private final Sessions sessions;
    private final RunnerOutputWriter output;
    private final UsageRecorder usage;
    private final JdbcClient jdbc;

    RunnerReports(
            RunnerAttempts runs,
            AttemptReports reports,
            AttemptTokens tokens,
            OpenDeliveries open,
            Agents agents,
            Sessions sessions,
            RunnerOutputWriter output,
            UsageRecorder usage,
            JdbcClient jdbc) {
        this.runs = runs;
        this.reports = reports;
        this.tokens = tokens;
        this.open = open;
        this.agents = agents;
        this.sessions = sessions;
        this.output = output;
        this.usage = usage;
        this.jdbc = jdbc;
    }

    RunSetup begin(Caller.AttemptId attempt, RunPlace place) {
        RunnerAttempts.Claim claim =
                runs.find(attempt).orElseThrow(AttemptReports::over).claim();
        OpenDelivery delivery = claim.delivery();
        Agent agent = agents.get(delivery.recipientId());
        AgentSpec spec = agent.spec();
        Transport.Pull pull =
                spec.transport() instanceof Transport.Pull stated ? stated : new Transport.Pull(null, null);
        Duration heartbeatTimeout = agent.runnerHeartbeatTimeout();
        Sessions.Snapshot session = place.cli() == null
                ? null
                : sessions.snapshot(delivery, claim.triggerIds(), place.cli(), place.host() + ":" + place.directory());
        Conversation conversation = conversation(new RunnerAttempts.Run(claim, session));
        var setup = new RunSetup(
                tokens.forCommand(delivery),
                claim.traceHeaders(),
                delivery.policy().timeout(),
                spec.idleTimeout(),
                heartbeatTimeout,
                requireNonNullElse(spec.rules(), List.of()),
                pull.failWhen(),
                conversation.mayRepeatWork(),
                conversation.session(),
                conversation.session() == null ? History.NONE : conversation.missed(true),
                conversation.missed(false));
        if (!runs.begin(attempt, session, heartbeatTimeout)) {
            throw AttemptReports.over();
        }
        return setup;
    }

    RunStatus progress(Caller.AttemptId attempt, RunProgress progress) {
        boolean running = open.heartbeat(Set.of(attempt)).contains(attempt);
        if (!progress.output().isEmpty() || progress.sessionId() != null) {
            runs.find(attempt).ifPresent(run -> {
                output.add(run.claim().delivery(), progress.output());
                if (running && progress.sessionId() != null) {
                    conversation(run).named(progress.sessionId());
                }
            });
        }
        return running
                ? new RunStatus(RunStatus.Standing.RUNNING)
                : statusOfEnded(attempt, runs.find(attempt).isPresent());
    }

    /** An attempt that is over stays as it ended, since its sender has been told. What it used still counts. */
    RunStatus end(Caller.AttemptId attempt, RunEnd end) {
        CommandOutcome outcome = end.outcome();
        RunnerAttempts.Run run = runs.find(attempt).orElse(null);
        if (run != null) {
            if (end.turn() != null) {
                conversation(run)
                        .ended(
                                end.turn().session(),
                                end.turn().deniedTools(),
                                end.turn().succeeded());
            }
            if (end.usage() != null) {
                usage.record(run.claim().delivery(), end.usage());
            }
            reports.settle(attempt, outcome::forDelivery);
            runs.remove(attempt);
        }
        return statusOfEnded(attempt, run != null);
    }

    private Conversation conversation(RunnerAttempts.Run run) {
        return run.session() == null
                ? Conversation.NONE
                : sessions.resume(run.claim().delivery(), run.session());
    }

    /** @param awaited whether Rouse still expected to hear from its runner. Any other stale token is refused */
    private RunStatus statusOfEnded(Caller.AttemptId attempt, boolean awaited) {
        RunStatus.Standing standing = jdbc.sql(
                        "select error from event where delivery_id = ? and serial = ? and started_at is not null limit 1")
                .params(attempt.deliveryId(), attempt.serial())
                .query((row, number) -> standing(Json.readIfPresent(row.getString("error"), Failure.class)))
                .optional()
                .orElse(RunStatus.Standing.OVER);
        if (standing == RunStatus.Standing.OVER && !awaited) {
            throw AttemptReports.over();
        }
        return new RunStatus(standing);
    }

    private static RunStatus.Standing standing(@Nullable Failure error) {
        if (error == null) {
            return RunStatus.Standing.SUCCEEDED;
        }
        return Set.of("heartbeat", "deadline").contains(error.rule())
                ? RunStatus.Standing.ABANDONED
                : RunStatus.Standing.OVER;
    }
}
