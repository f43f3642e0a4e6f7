package dev.rouse.admin;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import tools.jackson.databind.JsonNode;

/** @param restartNeeded other settings have changed too, and those are read only at the start */
record Reloaded(String node, Changes agents, Changes schedules, Changes hooks, boolean restartNeeded) {

    /** By name. */
    record Changes(List<String> added, List<String> changed, List<String> removed) {

        static Changes between(Map<String, JsonNode> before, Map<String, JsonNode> after) {
            return new Changes(
                    after.keySet().stream()
                            .filter(name -> !before.containsKey(name))
                            .toList(),
                    after.keySet().stream()
                            .filter(name ->
                                    before.containsKey(name) && !Objects.equals(before.get(name), after.get(name)))
                            .toList(),
                    before.keySet().stream()
                            .filter(name -> !after.containsKey(name))
                            .toList());
        }
    }
}
