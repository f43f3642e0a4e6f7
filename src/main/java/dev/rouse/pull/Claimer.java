package dev.rouse.pull;

import dev.rouse.concurrent.MemoryBudget.Lease;
import dev.rouse.delivery.queue.PlannedCall;
import dev.rouse.web.ReplyMemory;
import java.util.ArrayList;
import java.util.List;

/**
 * One request for work.
 *
 * @param limit the most calls that it takes
 * @param memory for its reply
 */
record Claimer(int limit, Lease memory) {

    private static final int MAX_BYTES = 4 << 20;
    // A call's ids and token, which add up where its message is tiny.
    private static final int BYTES_BETWEEN_CALLS = 1024;

    static int wantedBy(List<Claimer> claimers) {
        return claimers.stream().mapToInt(Claimer::limit).sum();
    }

    /** Each claimer's calls, with their memory reserved. A share ends at the first call that does not fit, to keep the order. */
    static List<List<PlannedCall>> share(List<PlannedCall> calls, List<Claimer> claimers) {
        List<List<PlannedCall>> shares = new ArrayList<>();
        List<PlannedCall> rest = calls;
        for (Claimer claimer : claimers) {
            int count = claimer.reserveFirstOf(rest);
            shares.add(rest.subList(0, count));
            rest = rest.subList(count, rest.size());
        }
        return shares;
    }

    private int reserveFirstOf(List<PlannedCall> calls) {
        long[] bytes = new long[Math.min(limit, calls.size()) + 1];
        int count = 0;
        for (PlannedCall call : calls.subList(0, bytes.length - 1)) {
            bytes[count + 1] = bytes[count] + call.size() + (count == 0 ? 0 : BYTES_BETWEEN_CALLS);
            if (count > 0 && bytes[count + 1] > MAX_BYTES) {
                break;
            }
            count++;
        }
        while (count > 0 && !ReplyMemory.tryReserve(memory, bytes[count])) {
            count /= 2;
        }
        return count;
    }
}
