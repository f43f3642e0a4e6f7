package dev.rouse.commandline;

import static dev.rouse.client.ClientJson.text;

import dev.rouse.client.ClientJson;
import dev.rouse.client.Query;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** Pauses or resumes an agent. */
@SuppressWarnings("NullAway.Init")
abstract class HoldCommand extends Subcommand {

    @Command(description = "Holds an agent's deliveries until it is resumed.")
    static final class Pause extends HoldCommand {

        @Option(names = "--reason", paramLabel = "TEXT", description = "Shown with the agent.")
        @Nullable
        String reason;

        @Override
        boolean run() {
            return change("pause", ClientJson.object().put("reason", reason));
        }
    }

    @Command(description = "Ends an agent's pause, outage or throttle.")
    static final class Resume extends HoldCommand {

        @Override
        boolean run() {
            return change("resume", null);
        }
    }

    @Parameters(paramLabel = "AGENT", description = "Its name.")
    String agent;

    final boolean change(String action, @Nullable JsonNode body) {
        print(
                rouse.post(Query.path("agents", agent, action), body),
                changed -> text(changed, "/name") + ": " + Views.hold(changed.path("status")));
        return true;
    }
}
