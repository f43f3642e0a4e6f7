package dev.rouse.pull;

import dev.rouse.delivery.State;
import java.util.UUID;

/** Where the delivery stands after a report. */
public record AttemptReported(UUID id, State state) {}
