package dev.rouse.delivery.admission;

import dev.rouse.agent.hold.Via;
import java.time.Instant;
import java.util.Map;

/**
 * An agent's attempts that have not ended.
 *
 * @param reserved the starts that are about to be committed, which neither {@code running} nor the rate window counts
 * @param lastStarts for each transport, no running attempt by it started after this
 */
public record UnderWay(int running, int reserved, Map<Via, Instant> lastStarts) {}
