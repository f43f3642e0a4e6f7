package dev.rouse.faults;

import dev.rouse.testing.Api;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The load's workflow: one task, then another beside a for_each, then their join. */
final class Diamond {

    /** A task, or an instance of one. Its recipient is told the workflow's id, a slash and this name. */
    record Step(String task, String name, List<Step> needs) {}

    private static final Step FIRST = new Step("first", "first", List.of());
    private static final List<Step> MIDDLE = List.of(
            new Step("left", "left", List.of(FIRST)),
            new Step("each", "each-0", List.of(FIRST)),
            new Step("each", "each-1", List.of(FIRST)),
            new Step("each", "each-2", List.of(FIRST)));

    static final List<Step> STEPS = Stream.concat(Stream.of(FIRST, new Step("join", "join", MIDDLE)), MIDDLE.stream())
            .toList();

    private Diamond() {}

    static String plan(String id, Supplier<String> agents) {
        return Api.json("""
                {'source_id': '%1$s', 'input': {'items': [0, 1, 2]}, 'tasks': [
                  {'id': 'first', 'agent': '%2$s', 'payload': {'id': '%1$s/first'}},
                  {'id': 'left', 'agent': '%3$s', 'depends_on': ['first'], 'payload': {'id': '%1$s/left'}},
                  {'id': 'each', 'agent': '%4$s', 'depends_on': ['first'], 'for_each': '${input.items}',
                   'max_parallel': 2, 'payload': {'id': '%1$s/each-${index}'}},
                  {'id': 'join', 'agent': '%5$s', 'depends_on': ['left', 'each'], 'payload': {'id': '%1$s/join'}}]}
                """, id, agents.get(), agents.get(), agents.get(), agents.get());
    }
}
