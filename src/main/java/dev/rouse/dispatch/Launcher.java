package dev.rouse.dispatch;

import dev.rouse.agent.Agent;
import dev.rouse.agent.Declarations;
import dev.rouse.agent.Transport;
import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.Events;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Trigger;
import dev.rouse.transport.Attempt;
import dev.rouse.transport.CommandTransport;
import dev.rouse.transport.Exchange;
import dev.rouse.transport.HttpTransport;
import java.time.Instant;
import org.springframework.stereotype.Component;

/** Hands committed starts to their transports. */
@Component
class Launcher {

    private final HttpTransport http;
    private final CommandTransport commands;
    private final Declarations declarations;
    private final Attempts attempts;
    private final AttemptTokens tokens;
    private final Membership membership;
    private final Flights flights;
    private final Recorder recorder;
    private final Events events;
    private final DatabaseClock clock;

    Launcher(
            HttpTransport http,
            CommandTransport commands,
            Declarations declarations,
            Attempts attempts,
            AttemptTokens tokens,
            Membership membership,
            Flights flights,
            Recorder recorder,
            Events events,
            DatabaseClock clock) {
        this.http = http;
        this.commands = commands;
        this.declarations = declarations;
        this.attempts = attempts;
        this.tokens = tokens;
        this.membership = membership;
        this.flights = flights;
        this.recorder = recorder;
        this.events = events;
        this.clock = clock;
    }

    /** What this node may start for an agent: nothing, unless it owns the agent and can reach it. */
    Admission admission(Lane lane, Agent agent, Instant now) {
        boolean reachable = agent.spec().transport() instanceof Transport.Http
                || (agent.runsCommand() && declarations.command(agent.name()).isPresent());
        return lane.owned && reachable && membership.holdsLease() && !membership.isDraining()
                ? lane.admission(agent, events, recorder.isUnderLoad(), now)
                : Admission.CLOSED;
    }

    void launch(Lane lane, Agent agent, OpenDelivery delivery, Trigger trigger) {
        lane.usedAt = clock.instant();
        // The node may have been frozen since the commit. If nobody took over, the reconciler gives the attempt back.
        if (!membership.holdsLease() || !membership.roster().me().equals(delivery.nodeId())) {
            return;
        }
        Attempt attempt = attempts.begin(agent, delivery, trigger);
        Exchange exchange = agent.spec().transport() instanceof Transport.Http transport
                ? http.post(attempt, transport)
                : commands.run(
                        attempt,
                        declarations.command(agent.name()).orElseThrow(),
                        tokens.forCommand(delivery, trigger.origin().hops()));
        var flight =
                new Flight(delivery, exchange, Flights.weightOf(trigger.size() + lane.replySize), System.nanoTime());
        lane.add(flight, lane.usedAt);
        flights.add(flight);
        recorder.await(flight);
    }
}
