package dev.rouse.delivery.api;

import static java.util.Objects.requireNonNull;

import dev.rouse.access.Caller;
import dev.rouse.json.Times;
import dev.rouse.paging.Listing;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The deliveries that are failed now: Rouse has given up, and nobody has retried them since. */
@Repository
public class FailedDeliveries {

    // A count is reused for this many times as long as it took, so that a large one leaves the database mostly idle.
    private static final int REST = 20;
    private static final String LATEST_FIRST = "ended_at desc, id desc";

    static final String NOT_REFUSED = "category is distinct from 'refused'";

    // Marking a failure read dismisses it. A refusal is an answer, and a completed workflow went on without its failed
    // tasks.
    private static final String UNRESOLVED = """
            not read and %s and not exists(
                select from workflow_instance as i join workflow as w on w.id = i.workflow_id
                where i.delivery_id = finished_delivery.id and w.state = 'completed')
            """.formatted(NOT_REFUSED);

    private record Counted(long count, long staleAtNanos) {}

    private final Deliveries deliveries;
    private final JdbcClient jdbc;
    private volatile Counted latest = new Counted(0, System.nanoTime());

    FailedDeliveries(Deliveries deliveries, JdbcClient jdbc) {
        this.deliveries = deliveries;
        this.jdbc = jdbc;
    }

    /** Leaves out those that were marked read, refusals, and the tasks of completed workflows. */
    public long countUnresolved() {
        long start = System.nanoTime();
        if (start - latest.staleAtNanos() >= 0) {
            long count = jdbc.sql("select count(*) from finished_delivery where state = 'failed' and " + UNRESOLVED)
                    .query(Long.class)
                    .single();
            latest = new Counted(count, start + (System.nanoTime() - start) * REST);
        }
        return latest.count();
    }

    /** By the time of failure, the latest first. */
    public Page<DeliveryView> latest(Caller caller, DeliveryFilter filter, Paging paging) {
        return page(deliveries.listing(caller, filter, LATEST_FIRST), paging);
    }

    /** Only those that {@link #countUnresolved} counts. */
    public Page<DeliveryView> latestUnresolved(Caller caller, DeliveryFilter filter, Paging paging) {
        return page(deliveries.listing(caller, filter, LATEST_FIRST).where(UNRESOLVED), paging);
    }

    private Page<DeliveryView> page(Listing matches, Paging paging) {
        Listing listing = matches.whereIndexed("state = 'failed'")
                .where("(ended_at, id) < (?, ?)", paging.after(0, Times::parse), paging.after(1, UUID::fromString));
        Page<DeliveryView> page = deliveries.page(listing, paging);
        if (page.nextCursor() == null) {
            return page;
        }
        DeliveryView last = page.items().get(page.items().size() - 1);
        return new Page<>(page.items(), Paging.cursorAt(requireNonNull(last.endedAt()), last.id()));
    }
}
