package dev.rouse.workflow;

import dev.rouse.api.RawJson;
import dev.rouse.failure.Failure;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One instance of a task as the API shows it. */
public record InstanceView(
        int index,
        TaskState state,
        boolean continued,
        @Nullable UUID deliveryId,
        int attempt,
        int maxAttempts,
        @Nullable Failure lastError,
        @Nullable RawJson result) {}
