package dev.rouse.delivery;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.database.Ids;
import java.util.Comparator;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where a trigger comes from.
 *
 * @param sourceId the sender's own name for it
 * @param workflowId the workflow whose task it is, which then answers for its failure
 */
public record Origin(
        int senderId,
        @Nullable String sourceId,
        Lineage lineage,
        TraceContext trace,
        @Nullable UUID workflowId) {
    /** The order in which source ids are inserted and locked. */
    public static final Comparator<Origin> KEY_ORDER = Comparator.comparingInt(Origin::senderId)
            .thenComparing(origin -> requireNonNullElse(origin.sourceId(), ""));

    /** The source id, if it has the form of a trigger's id. */
    public Optional<UUID> namedTrigger() {
        return Optional.ofNullable(sourceId).flatMap(Ids::parseTrigger);
    }
}
