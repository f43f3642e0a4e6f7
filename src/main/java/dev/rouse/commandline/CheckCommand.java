package dev.rouse.commandline;

import static dev.rouse.client.ClientJson.text;
import static java.util.Objects.requireNonNullElse;

import dev.rouse.admin.ConfigChecks;
import dev.rouse.agent.DeclaredAgents;
import dev.rouse.agent.Transport;
import dev.rouse.agent.hold.Via;
import dev.rouse.client.ClientJson;
import dev.rouse.command.CommandSpec;
import dev.rouse.command.Preflight;
import dev.rouse.commandline.terminal.Table;
import dev.rouse.process.Isolation;
import dev.rouse.settings.Locations;
import dev.rouse.settings.Settings;
import dev.rouse.transport.CommandTransport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Reads rouse.yaml, and checks each command without running it.")
final class CheckCommand extends Subcommand {

    @Parameters(paramLabel = "FILE", arity = "0..1", description = "By default the one that Rouse would read.")
    @Nullable
    String file;

    @Override
    boolean run() {
        Map<String, String> environment = terminal.environment();
        var locations =
                Locations.of(environment.get("ROUSE_DATA_DIR"), file != null ? file : environment.get("ROUSE_CONFIG"));
        Settings settings = Settings.read(locations);
        DeclaredAgents declared = ConfigChecks.check(settings);

        ObjectNode report = ClientJson.object()
                .put(
                        "file",
                        Files.exists(locations.configFile())
                                ? locations.configFile().toString()
                                : null)
                .put("agents", declared.names().size())
                .put("schedules", settings.schedules().size())
                .put("hooks", settings.hooks().size());
        ArrayNode commands = report.putArray("commands");
        for (String name : declared.names()) {
            for (Via via : Via.values()) {
                declared.command(name, via)
                        .ifPresent(command -> check(
                                command, commands.addObject().put("agent", name).put("via", via.field())));
            }
        }
        boolean inOrder = commands.valueStream()
                .allMatch(command -> command.path("problems").isEmpty());
        print(report.put("ok", inOrder), checked -> describe(checked, locations));
        if (declared.commands().anyMatch(Transport.Command::asksForIsolation)) {
            Isolation.obstacle()
                    .ifPresent(obstacle -> terminal.warn(
                            "commands cannot be isolated here, so they can read the admin key. " + obstacle));
        }
        return inOrder;
    }

    private void check(Transport.Command declared, ObjectNode report) {
        CommandSpec command = CommandTransport.specOf(declared, new Isolation(List.of()));
        String searchPath = requireNonNullElse(declared.env(), Map.<String, String>of())
                .getOrDefault("PATH", terminal.environment().getOrDefault("PATH", ""));
        String program = command.argv().get(0);
        ArrayNode problems = report.put(
                        "program",
                        Preflight.find(program, command, searchPath)
                                .map(Path::toString)
                                .orElse(program))
                .put("directory", Objects.toString(command.directory(), null))
                .put(
                        "isolation",
                        command.isolation() != null ? "on" : declared.asksForIsolation() ? "impossible" : "off")
                .putArray("problems");
        Preflight.directoryProblem(command).ifPresent(problems::add);
        Preflight.programProblem(command, searchPath).ifPresent(problems::add);
    }

    private static String describe(JsonNode report, Locations locations) {
        if (!report.hasNonNull("file")) {
            return "There is no " + locations.configFile() + ", so nothing is declared";
        }
        Table table = Table.of("AGENT", "PROGRAM", "DIRECTORY", "ISOLATION", "STATE");
        Table problems = Table.ofFields();
        for (JsonNode command : report.path("commands")) {
            String agent = text(command, "/agent") + (text(command, "/via").equals("fallback") ? " (fallback)" : "");
            table.add(
                    agent,
                    text(command, "/program"),
                    command.hasNonNull("directory") ? text(command, "/directory") : "(Rouse's)",
                    text(command, "/isolation"),
                    command.path("problems").isEmpty() ? "ok" : "BROKEN");
            command.path("problems").forEach(problem -> problems.add(agent, text(problem)));
        }
        return "%s is valid. Agents: %s, schedules: %s, hooks: %s\n"
                        .formatted(
                                text(report, "/file"),
                                text(report, "/agents"),
                                text(report, "/schedules"),
                                text(report, "/hooks"))
                + Views.section("Commands", report.path("commands").isEmpty() ? "" : table.toString())
                + Views.section("Problems", problems.toString());
    }
}
