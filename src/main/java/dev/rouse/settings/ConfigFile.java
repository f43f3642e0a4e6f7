package dev.rouse.settings;

import dev.rouse.json.Json;
import dev.rouse.problem.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The content of rouse.yaml.
 *
 * @param rouse the {@code rouse} section, which Spring's lenient binder never sees
 * @param others every other setting, by its dotted name
 */
record ConfigFile(ObjectNode rouse, Map<String, Object> others) {

    private static final List<String> SECTIONS = List.of("rouse", "server", "spring", "logging", "management");

    // A misspelt URL would silently start the embedded database instead.
    private static final String DATASOURCE = "spring.datasource.";
    private static final List<String> DATASOURCE_FIELDS = List.of("url", "username", "password");

    private static ConfigFile empty() {
        return new ConfigFile(Json.MAPPER.createObjectNode(), new HashMap<>());
    }

    /** Only the file in the data folder may be missing. */
    static ConfigFile at(Locations locations) {
        Path file = locations.configFile();
        return file.equals(locations.dataDir().resolve("rouse.yaml")) ? readIfPresent(file) : read(file);
    }

    /** All that is read only at the start. */
    JsonNode withoutDeclarations() {
        return rouse.deepCopy()
                .without(List.of("agents", "schedules", "hooks"))
                .set("others", Json.MAPPER.valueToTree(others));
    }

    static ConfigFile readIfPresent(Path file) {
        if (Files.exists(file)) {
            return read(file);
        }
        Path misnamed = file.resolveSibling("rouse.yml");
        if (Files.exists(misnamed)) {
            throw new StartFailure("%s would not be read. Rename it to %s".formatted(misnamed, file.getFileName()));
        }
        return empty();
    }

    static ConfigFile read(Path file) {
        try (InputStream content = Files.newInputStream(file)) {
            ConfigFile config = empty();
            JsonNode root = Json.MAPPER.valueToTree(yaml().load(content));
            if (!root.isObject() && !root.isNull()) {
                throw Problem.invalid("must hold settings, as in \"rouse:\" with \"agents:\" indented below it");
            }
            root.properties().forEach(section -> config.add(section.getKey(), section.getValue()));
            return config;
        } catch (MarkedYAMLException e) {
            // Its own message would quote the line, which may hold a secret.
            var mark = e.getProblemMark();
            throw new StartFailure("%s, line %d, column %d: %s"
                    .formatted(file, mark.getLine() + 1, mark.getColumn() + 1, e.getProblem()));
        } catch (YAMLException | JacksonException | Problem e) {
            throw new StartFailure(file + ": " + e.getMessage());
        } catch (IOException e) {
            throw new StartFailure("%s cannot be read (%s). Check ROUSE_CONFIG"
                    .formatted(file, e.getClass().getSimpleName()));
        }
    }

    /** Sets a value under {@code rouse} by its dotted name. What follows "agents." is one name, dots and all. */
    void put(String name, JsonNode value) {
        List<String> path = List.of(name.split("\\.", name.startsWith("agents.") ? 2 : -1));
        ObjectNode parent = rouse;
        for (String step : path.subList(0, path.size() - 1)) {
            parent = parent.get(step) instanceof ObjectNode child ? child : parent.putObject(step);
        }
        String last = path.get(path.size() - 1);
        if (parent.get(last) instanceof ObjectNode earlier && value instanceof ObjectNode more) {
            earlier.setAll(more);
        } else {
            parent.set(last, value);
        }
    }

    private void add(String name, JsonNode value) {
        if (!SECTIONS.contains(name.split("\\.", 2)[0])) {
            throw Problem.invalid(
                    name,
                    "is not one of the sections %s. Rouse's own settings are indented under \"rouse:\""
                            .formatted(SECTIONS));
        }
        if (name.startsWith(DATASOURCE) && !DATASOURCE_FIELDS.contains(name.substring(DATASOURCE.length()))) {
            throw Problem.invalid(
                    name, "is not a known field; the fields here are " + String.join(", ", DATASOURCE_FIELDS));
        }
        if (name.startsWith("rouse.")) {
            put(name.substring("rouse.".length()), value);
        } else if (value.isObject()) {
            value.properties().forEach(child -> add(name + "." + child.getKey(), child.getValue()));
        } else if (SECTIONS.contains(name) && !value.isNull()) {
            throw Problem.invalid(name, "must have settings indented below it");
        } else if (value.isArray()) {
            IntStream.range(0, value.size()).forEach(index -> add(name + "[" + index + "]", value.get(index)));
        } else if (!value.isNull()) {
            others.put(name, value.asString());
        }
    }

    /** Refuses valid YAML that is always a mistake. */
    private static final class StrictConstructor extends SafeConstructor {

        // Text copied from a web page has these, and YAML takes them for letters.
        private static final Pattern NO_BREAK_SPACE = Pattern.compile("(^|:)\\xA0");

        StrictConstructor(LoaderOptions options) {
            super(options);
        }

        @Override
        protected Object constructObject(Node node) {
            String line = "line " + (node.getStartMark().getLine() + 1);
            if (node.isTwoStepsConstruction()) {
                throw Problem.invalid(line, "the anchor &" + node.getAnchor() + " refers to itself");
            }
            if (node instanceof ScalarNode scalar
                    && scalar.isPlain()
                    && NO_BREAK_SPACE.matcher(scalar.getValue()).find()) {
                throw Problem.invalid(line, "has a no-break space; type an ordinary one");
            }
            if (node instanceof MappingNode mapping) {
                JsonValues.addTypes(mapping);
            }
            return super.constructObject(node);
        }
    }

    /** Scalars stay text until a field asks for a number, so that "1.10" and "no" reach an argv as typed. */
    private static Yaml yaml() {
        var options = new LoaderOptions();
        options.setAllowDuplicateKeys(false);
        // Any number of agents may share one anchor.
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        var textOnly = new Resolver() {
            @Override
            protected void addImplicitResolvers() {
                addImplicitResolver(Tag.MERGE, MERGE, "<");
                addImplicitResolver(Tag.NULL, NULL, "~nN\0");
                addImplicitResolver(Tag.NULL, EMPTY, null);
            }
        };
        return new Yaml(
                new StrictConstructor(options),
                new Representer(new DumperOptions()),
                new DumperOptions(),
                options,
                textOnly);
    }
}
