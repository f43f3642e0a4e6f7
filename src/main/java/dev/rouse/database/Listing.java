package dev.rouse.database;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A keyset-paged query. Filters are whole conditions with one placeholder; a null value leaves its filter out. */
public final class Listing {

    private final List<String> sources;
    private final String order;
    private final List<String> conditions = new ArrayList<>(List.of("true"));
    private final Map<String, Object> parameters = new HashMap<>();
    private List<String> alternatives = List.of("true");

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

    public Listing whereIn(String column, @Nullable List<Integer> values) {
        if (values == null) {
            return this;
        }
        return values.isEmpty() ? where("false") : where(column + " in (?)", values);
    }

    /** Either column holds the value. Each is read through its own index, which an OR would prevent. */
    public Listing whereEither(String column, String otherColumn, @Nullable List<Integer> values) {
        if (values == null || values.isEmpty()) {
            return whereIn(column, values);
        }
        String in = bind(" in (?)", values);
        alternatives = alternatives.stream()
                .flatMap(earlier -> Stream.of(column + in, otherColumn + in + " and not " + column + in)
                        .map(either -> earlier + " and " + either))
                .toList();
        return this;
    }

    /** The database cuts the page, so that large rows which are not shown are never sent. The first always fits. */
    String sql(String select, int limit, int maxBytes) {
        String rows = rows(" order by " + order + " limit " + (limit + 1));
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

    /** All that match, as a subquery. The ending applies to each branch and to their union. */
    String rows(String ending) {
        String filter = String.join(" and ", conditions);
        String branches = sources.stream()
                .flatMap(source -> alternatives.stream()
                        .map(alternative ->
                                "(select * from %s where %s and %s%s)".formatted(source, filter, alternative, ending)))
                .collect(Collectors.joining(" union all "));
        return "(select * from (" + branches + ") branches" + ending + ")";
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
