package dev.rouse.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class TaskGraphTest {

    @Property(seed = "7", tries = 200)
    void arrowsRunRightwardsAndNoBoxLiesOnAnotherOrInAnArrowsWay(
            @ForAll @IntRange(min = 1, max = 30) int size, @ForAll long seed) {
        var random = new Random(seed);
        Map<String, List<String>> dependencies = new LinkedHashMap<>();
        for (int task = size - 1; task >= 0; task--) {
            dependencies.put(
                    "t" + task,
                    IntStream.range(0, task)
                            .filter(parent -> random.nextInt(6) == 0)
                            .mapToObj(parent -> "t" + parent)
                            .toList());
        }

        Map<String, TaskGraph.Box> boxes =
                new TaskGraph(dependencies).boxes().stream().collect(Collectors.toMap(TaskGraph.Box::task, box -> box));

        assertThat(boxes.values())
                .hasSize(size)
                .extracting(box -> List.of(box.column(), box.row()))
                .doesNotHaveDuplicates();
        dependencies.forEach((task, parents) -> parents.stream().map(boxes::get).forEach(from -> {
            int end = boxes.get(task).column();
            assertThat(from.column()).isLessThan(end);
            assertThat(boxes.values())
                    .noneMatch(box -> box.row() == from.row() && box.column() > from.column() && box.column() < end);
        }));
    }
}
