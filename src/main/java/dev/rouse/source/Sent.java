package dev.rouse.source;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a source sent: a trigger or a workflow. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Sent(@Nullable UUID triggerId, @Nullable UUID workflowId) {}
