package dev.rouse.agent;

import static java.util.stream.Collectors.toSet;

import dev.rouse.access.Secrets;
import dev.rouse.agent.hold.Via;
import dev.rouse.failure.CredentialFinder;
import dev.rouse.failure.KnownSecrets;
import dev.rouse.json.JsonErrors;
import dev.rouse.problem.Problem;
import dev.rouse.settings.Settings;
import dev.rouse.settings.Variables;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** The agents that this node's rouse.yaml declares. */
@Component
public class DeclaredAgents {

    private record TransportOf(String agent, Via via) {}

    // A reload replaces both maps, which are never changed after they are read.
    private volatile Map<String, AgentSpec> specs = new LinkedHashMap<>();

    /** The environment variables that each transport's declaration reads. */
    private volatile Map<TransportOf, Set<String>> variables = new HashMap<>();

    public DeclaredAgents(Settings settings) {
        settings.agents()
                .forEach((name, json) -> settings.check("agents." + name, () -> declare(Agent.newName(name), json)));
    }

    public void replaceWith(DeclaredAgents reloaded) {
        variables = reloaded.variables;
        specs = reloaded.specs;
    }

    /** As they go to the database. A command's environment stays on this node: its hash is enough to notice a change. */
    public Map<String, AgentSpec> storable() {
        Map<String, AgentSpec> storable = new LinkedHashMap<>(specs);
        storable.replaceAll((name, spec) ->
                spec.mapTransports(each -> each instanceof Transport.Command ? each.mapSecrets(Secrets::hash) : each));
        return storable;
    }

    public Set<String> names() {
        return specs.keySet();
    }

    /** A node runs only the commands of its own file, whatever the database says. */
    public Optional<Transport.Command> command(String name, Via via) {
        AgentSpec spec = specs.get(name);
        return spec != null && spec.transport(via) instanceof Transport.Command command
                ? Optional.of(command)
                : Optional.empty();
    }

    public Stream<Transport.Command> commands() {
        return names().stream().flatMap(name -> Stream.of(Via.values()).flatMap(via -> command(name, via).stream()));
    }

    /** The environment variables that declarations read. */
    public Set<String> variables() {
        return variables.values().stream().flatMap(Set::stream).collect(toSet());
    }

    public Set<String> variablesOf(String name, Via via) {
        return variables.getOrDefault(new TransportOf(name, via), Set.of());
    }

    private AgentSpec declare(String name, JsonNode stated) {
        JsonNode json = stated.deepCopy();
        HiddenUrls.refuseShownUrl(json);
        for (Via via : Via.values()) {
            if (json.path(via.field()) instanceof ObjectNode transport) {
                variables.put(new TransportOf(name, via), expandAll(transport, via.field()));
            }
        }
        AgentSpec spec = JsonErrors.read(json, AgentSpec.class);
        if (specs.put(name, spec) != null) {
            throw Problem.invalid("is declared twice; names are read in any letter case");
        }
        return spec;
    }

    /** Returns the variables that it read. */
    private static Set<String> expandAll(ObjectNode transport, String place) {
        Set<String> read = new HashSet<>();
        Matcher inUrl = Variables.REFERENCE.matcher(transport.path("url").asString(""));
        if (inUrl.find()) {
            transport.put(HiddenUrls.SHOWN_URL, inUrl.replaceAll(HiddenUrls.HIDDEN));
        }
        expand(transport, "url", place, read);
        for (String section : List.of("headers", "env")) {
            if (transport.path(section) instanceof ObjectNode values) {
                List.copyOf(values.propertyNames()).forEach(key -> expand(values, key, place + "." + section, read));
            }
        }
        return read;
    }

    private static void expand(ObjectNode parent, String key, String place, Set<String> read) {
        if (parent.path(key) instanceof StringNode text) {
            parent.put(key, Variables.expand(place + "." + key, text.asString(), (name, value) -> {
                read.add(name);
                CredentialFinder.inVariable(name, value).forEach(KnownSecrets::keep);
            }));
            if (place.endsWith(".env") && text.asString().contains("${call.")) {
                throw Problem.invalid(
                        place + "." + key, "cannot refer to the call; only url, headers, body and prompt can");
            }
            CredentialFinder.in(key, parent.path(key).asString()).forEach(KnownSecrets::keep);
        }
    }
}
