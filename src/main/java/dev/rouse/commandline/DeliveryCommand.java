package dev.rouse.commandline;

import static dev.rouse.client.ClientJson.text;

import dev.rouse.client.ClientFailure;
import dev.rouse.client.ClientJson;
import dev.rouse.client.Query;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Retries or cancels deliveries and workflows: by their ids, or all that a filter matches. */
abstract class DeliveryCommand extends Subcommand {

    @Command(description = "Runs deliveries or workflows again, or a pending retry now.")
    static final class Retry extends DeliveryCommand {

        @Option(names = "--force", description = "Also what was delivered; with --all, also what may have run.")
        boolean force;

        Retry() {
            super("retry", "retried");
        }

        @Override
        ObjectNode body() {
            return ClientJson.object().put("force", force);
        }
    }

    @Command(description = "Stops deliveries or workflows, even in mid-attempt.")
    static final class Cancel extends DeliveryCommand {
        Cancel() {
            super("cancel", "canceled");
        }
    }

    @Parameters(paramLabel = "ID", description = "Of a delivery or a workflow.")
    List<String> ids = new ArrayList<>();

    @Option(names = "--all", description = "In place of ids: all that have the --state, and match any other filter.")
    boolean all;

    @Option(names = "--dry-run", description = "With --all, only counts them.")
    boolean dryRun;

    @Mixin
    FilterOptions filter = new FilterOptions();

    private final String action;
    private final String done;

    private DeliveryCommand(String action, String done) {
        this.action = action;
        this.done = done;
    }

    ObjectNode body() {
        return ClientJson.object();
    }

    @Override
    final boolean run() {
        if (all
                ? !ids.isEmpty() || filter.state == null
                : ids.isEmpty() || dryRun || !filter.stated().isEmpty()) {
            throw mistake("Give either ids, or --all with --state and any other filters");
        }
        if (all) {
            ObjectNode request = body().put("dry_run", dryRun);
            filter.stated().forEach(request.putObject("filter")::put);
            print(
                    rouse.post(Query.path("admin", "deliveries", action), request),
                    reply -> text(reply, "/count") + (dryRun ? " would be " : " ") + done);
            return true;
        }
        boolean succeeded = true;
        for (String id : ids) {
            try {
                print(
                        apply(id),
                        reply -> reply.has("tasks")
                                ? "workflow " + id + ": " + text(reply, "/state")
                                : "delivery " + id + ": " + text(reply, "/state"));
            } catch (ClientFailure.Unavailable e) {
                throw e;
            } catch (ClientFailure e) {
                terminal.warn(
                        id + ": " + String.valueOf(e.getMessage()).replace("send {\"force\": true}", "add --force"));
                succeeded = false;
            }
        }
        return succeeded;
    }

    private JsonNode apply(String id) {
        return firstFound(
                id,
                List.of(
                        () -> rouse.post(Query.path("deliveries", id, action), body()),
                        () -> rouse.post(Query.path("workflows", id, action), null)));
    }
}
