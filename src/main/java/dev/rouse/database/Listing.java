package dev.rouse.database;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A keyset-paged query. Filters are whole conditions with one placeholder; a null value leaves its filter out. */
public final class Listing {

    /** @param lead the column of the agent whose index is walked */
    private record Branch(String condition, @Nullable String lead) {

        Branch and(Branch other) {
            return new Branch(condition + " and " + other.condition, lead == null ? other.lead : lead);
        }
    }

    private final List<String> sources;
    private final String order;
    private final List<String> conditions = new ArrayList<>(List.of("true"));
    private final Map<String, Object> parameters = new HashMap<>();
    private List<Branch> branches = List.of(new Branch("true", null));
    private boolean hasOtherIndex;

    /** @param sources tables or views of one shape, which are merged */
    public Listing(List<String> sources, String order) {
        this.sources = sources;
        this.order = order;
    }

    public Listing where(String condition) {
        conditions.add(condition);
        return this;
    }

    public Listing where(String condition, @Nullable Object... values) {
        return Arrays.asList(values).contains(null) ? this : where(bind(condition, values));
    }

    /** A filter with an index of its own, which the planner may then prefer to an agent's. */
    public Listing whereIndexed(String condition, @Nullable Object... values) {
        hasOtherIndex |= !Arrays.asList(values).contains(null);
        return where(condition, values);
    }

    /** The column holds one of the agents. The index of the first such column is the one that is walked. */
    public Listing whereAgent(String column, @Nullable List<Integer> ids) {
        return ids == null ? this : whereAny(isAgent(column, ids));
    }

    /** Either column does. Each is read through its own index, which an OR would prevent. */
    public Listing whereEither(String column, String otherColumn, @Nullable List<Integer> ids) {
        if (ids == null) {
            return this;
        }
        Branch first = isAgent(column, ids);
        return whereAny(first, isAgent(otherColumn, ids).and(new Branch("not " + first.condition(), null)));
    }

    private Branch isAgent(String column, List<Integer> ids) {
        return new Branch(
                ids.isEmpty() ? "false" : bind(column + " = any(array[?])", ids), ids.size() == 1 ? column : null);
    }

    private Listing whereAny(Branch... alternatives) {
        branches = branches.stream()
                .flatMap(branch -> Stream.of(alternatives).map(branch::and))
                .toList();
        return this;
    }

    /** The database cuts the page, so that large rows which are not shown are never sent. The first always fits. */
    String sql(String select, int limit, int maxBytes) {
        String ending = order + " limit " + (limit + 1);
        String rows = "(select * from %s order by %s)"
                .formatted(union(branch -> " order by " + lead(branch) + ending), ending);
        return """
                select *
                from (select *, lead(true, 1, false) over earlier as has_next,
                             count(*) over earlier = 1 or coalesce(sum(bytes) over earlier, 0) <= %3$d as fits
                      from (%1$s) as found
                      window earlier as (order by %2$s rows unbounded preceding)) as page
                where fits
                order by %2$s
                limit %4$d
                """.formatted(select.formatted(rows), order, maxBytes, limit);
    }

    /** All that match, as a subquery. */
    String rows() {
        return "(select * from " + union(branch -> "") + ")";
    }

    private String union(Function<Branch, String> ending) {
        String filter = String.join(" and ", conditions);
        return sources.stream()
                .flatMap(source -> branches.stream()
                        .map(branch -> "(select * from %s where %s and %s%s)"
                                .formatted(source, filter, branch.condition(), ending.apply(branch))))
                .collect(Collectors.joining(" union all ", "(", ") branches"));
    }

    /**
     * The planner takes an agent's rows to be evenly spread, and would walk the primary key through millions of others'.
     * Only the agent's index gives this order; with "=" in place of "= any", the planner would drop the column from it.
     */
    private String lead(Branch branch) {
        if (branch.lead() == null || hasOtherIndex) {
            return "";
        }
        return branch.lead() + (order.endsWith(" desc") ? " desc, " : ", ");
    }

    Map<String, Object> parameters() {
        return parameters;
    }

    private String bind(String condition, @Nullable Object... values) {
        String bound = condition;
        for (Object value : values) {
            String name = "p" + parameters.size();
            parameters.put(name, value instanceof Instant time ? time.atOffset(ZoneOffset.UTC) : requireNonNull(value));
            bound = bound.replaceFirst("\\?", ":" + name);
        }
        return bound;
    }
}
