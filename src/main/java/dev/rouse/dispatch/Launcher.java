package dev.rouse.dispatch;

import dev.rouse.agent.Agent;
import dev.rouse.agent.DeclaredAgents;
import dev.rouse.agent.Transport;
import dev.rouse.cluster.Membership;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.queue.StartedCall;
import dev.rouse.transport.CommandTransport;
import dev.rouse.transport.Exchange;
import dev.rouse.transport.HttpTransport;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Hands committed starts to their transports. */
@Component
class Launcher {

    private final HttpTransport http;
    private final CommandTransport commands;
    private final DeclaredAgents declaredAgents;
    private final AttemptFactory attempts;
    private final AttemptTokens tokens;
    private final Membership membership;
    private final Recorder recorder;

    Launcher(
            HttpTransport http,
            CommandTransport commands,
            DeclaredAgents declaredAgents,
            AttemptFactory attempts,
            AttemptTokens tokens,
            Membership membership,
            Recorder recorder) {
        this.http = http;
        this.commands = commands;
        this.declaredAgents = declaredAgents;
        this.attempts = attempts;
        this.tokens = tokens;
        this.membership = membership;
        this.recorder = recorder;
    }

    /** Returns false if nothing was sent. The caller then releases the slot, and the reconciler gives the attempt back. */
    boolean launch(Slot slot, StartedCall call) {
        OpenDelivery delivery = call.delivery();
        // The node may have been frozen since the commit.
        if (!membership.holdsLease() || !membership.view().me().equals(delivery.nodeId())) {
            return false;
        }
        Agent agent = slot.agent();
        Exchange exchange;
        if (agent.transport(delivery.via()) instanceof Transport.Http transport) {
            exchange = http.post(attempts.begin(agent, call), transport);
        } else {
            Optional<Transport.Command> command = declaredAgents.command(agent.name(), slot.via());
            // A reload may have removed it since the slot was reserved.
            if (command.isEmpty()) {
                return false;
            }
            exchange = commands.run(attempts.begin(agent, call), command.get(), tokens.forCommand(delivery));
        }
        recorder.follow(slot, delivery, exchange);
        return true;
    }
}
