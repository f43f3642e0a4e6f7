package dev.rouse.settings;

import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Gives YAML types to the values that stand for JSON: in a condition, a body, a payload, an input or an output. All
 * other scalars of rouse.yaml are read as text, but these must tell {@code false} from {@code "false"}.
 */
final class JsonValues {

    /** By the field that shows what a mapping is, its fields that hold JSON. */
    private static final Map<String, Set<String>> JSON_FIELDS = Map.of(
            "ref", Set.of("equals", "not_equals", "in"),
            "url", Set.of("body"),
            "to", Set.of("payload"),
            "topic", Set.of("payload"),
            "agent", Set.of("payload", "for_each"),
            "tasks", Set.of("input", "output"));

    private static final Map<Tag, Pattern> TYPES = Map.of(
            Tag.BOOL, Pattern.compile("true|false", Pattern.CASE_INSENSITIVE),
            Tag.INT, Pattern.compile("-?(0|[1-9]\\d*)"),
            Tag.FLOAT, Pattern.compile("-?(0|[1-9]\\d*)\\.\\d+"));

    private JsonValues() {}

    static void addTypes(MappingNode mapping) {
        Set<String> names = mapping.getValue().stream()
                .flatMap(field -> JSON_FIELDS.getOrDefault(nameOf(field), Set.of()).stream())
                .collect(Collectors.toSet());
        mapping.getValue().stream()
                .filter(field -> names.contains(nameOf(field)))
                .forEach(field -> addType(field.getValueNode()));
    }

    private static void addType(Node node) {
        if (node instanceof ScalarNode scalar && scalar.isPlain()) {
            TYPES.forEach((tag, spelling) -> {
                if (spelling.matcher(scalar.getValue()).matches()) {
                    scalar.setTag(tag);
                }
            });
        } else if (!node.isTwoStepsConstruction()) { // An anchor that refers to itself is refused later.
            children(node).forEach(JsonValues::addType);
        }
    }

    private static Stream<Node> children(Node node) {
        if (node instanceof MappingNode mapping) {
            return mapping.getValue().stream().map(NodeTuple::getValueNode);
        }
        return node instanceof SequenceNode list ? list.getValue().stream() : Stream.empty();
    }

    private static String nameOf(NodeTuple field) {
        return field.getKeyNode() instanceof ScalarNode key ? key.getValue() : "";
    }
}
