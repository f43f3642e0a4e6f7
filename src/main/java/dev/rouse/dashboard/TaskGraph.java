package dev.rouse.dashboard;

import static java.util.Objects.requireNonNull;

import dev.rouse.workflow.api.WorkflowView;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Lays a workflow's tasks out from left to right. A task keeps its row free as far as its last dependent, so no arrow
 * passes behind a box.
 */
public final class TaskGraph {

    public static final int BOX_HEIGHT = 56;

    private static final int GAP = 56;
    private static final int LEAST_WIDTH = 180;
    private static final int PADDING = 24;
    // Names are set in a font of fixed width.
    private static final int CHARACTER_WIDTH = 8;
    private static final int ROW_PITCH = BOX_HEIGHT + 16;

    public record Box(String task, int column, int row, int x) {

        public int y() {
            return row * ROW_PITCH;
        }
    }

    private final Map<String, List<String>> dependencies;
    private final Map<String, Integer> columns = new HashMap<>();
    private final Map<String, Box> boxes = new LinkedHashMap<>();

    private final int boxWidth;

    TaskGraph(Map<String, List<String>> dependencies) {
        this.dependencies = dependencies;
        int longestName =
                dependencies.keySet().stream().mapToInt(String::length).max().orElse(0);
        this.boxWidth = Math.max(LEAST_WIDTH, longestName * CHARACTER_WIDTH + PADDING);
        Map<String, Integer> lastDependents = new HashMap<>();
        dependencies.forEach(
                (task, parents) -> parents.forEach(parent -> lastDependents.merge(parent, columnOf(task), Math::max)));
        Map<Integer, Integer> freeFrom = new HashMap<>();
        for (String task : dependencies.keySet().stream()
                .sorted(Comparator.comparingInt(this::columnOf))
                .toList()) {
            int column = columnOf(task);
            int row = parentsOf(task).stream()
                    .mapToInt(parent -> boxOf(parent).row())
                    .min()
                    .orElse(0);
            while (freeFrom.getOrDefault(row, 0) > column) {
                row++;
            }
            freeFrom.put(row, lastDependents.getOrDefault(task, column + 1));
            boxes.put(task, new Box(task, column, row, column * (boxWidth + GAP)));
        }
    }

    public static TaskGraph of(WorkflowView workflow) {
        Map<String, List<String>> dependencies = new LinkedHashMap<>();
        workflow.tasks().forEach((id, task) -> dependencies.put(id, task.dependsOn()));
        return new TaskGraph(dependencies);
    }

    /** Each after all that it depends on. */
    public Collection<Box> boxes() {
        return boxes.values();
    }

    /** Enough for every name in full, since names may differ only at their ends. */
    public int boxWidth() {
        return boxWidth;
    }

    public int width() {
        return boxes().stream().mapToInt(Box::x).max().orElse(0) + boxWidth;
    }

    public int height() {
        return boxes().stream().mapToInt(Box::y).max().orElse(0) + BOX_HEIGHT;
    }

    /** One SVG path for all the arrows that end at a box: along the dependency's row, then across the last gap. */
    public String arrowsTo(Box box) {
        var path = new StringBuilder();
        int bend = box.x() - GAP / 2;
        int end = box.y() + BOX_HEIGHT / 2;
        for (String parent : parentsOf(box.task())) {
            Box from = boxOf(parent);
            int start = from.y() + BOX_HEIGHT / 2;
            path.append("M" + (from.x() + boxWidth) + " " + start + "H" + (box.x() - GAP))
                    .append("C" + bend + " " + start + " " + (bend - 8) + " " + end + " " + (box.x() - 8) + " " + end);
        }
        return path.isEmpty() ? "" : path + "H" + box.x();
    }

    private int columnOf(String task) {
        Integer column = columns.get(task);
        if (column == null) {
            column = 0;
            for (String parent : parentsOf(task)) {
                column = Math.max(column, columnOf(parent) + 1);
            }
            columns.put(task, column);
        }
        return column;
    }

    private List<String> parentsOf(String task) {
        return requireNonNull(dependencies.get(task));
    }

    private Box boxOf(String task) {
        return requireNonNull(boxes.get(task));
    }
}
