package dev.rouse.faults;

import dev.rouse.faults.Recipients.Transport;
import dev.rouse.testing.Eventually;
import java.io.IOException;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionTimeoutException;

/** Load on a fleet while something happens to it, and then the reckoning. */
record Trial(Fleet fleet, Set<Transport> transports, long seed, int deliveriesPerSecond) {

    private static final int WARM_UP_DELIVERIES = 200;
    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    @FunctionalInterface
    interface Trouble {
        void happen(Load load) throws Exception;
    }

    /** @param history what the database holds on the deliveries that the breaches name */
    record Verdict(Ledger ledger, Breaches breaches, String history) {
        @Override
        public String toString() {
            return ledger + "\n" + breaches + history;
        }
    }

    Verdict run(Trouble trouble) throws Exception {
        return run(trouble, () -> {});
    }

    /** The load goes on until the trouble is over. */
    Verdict run(Trouble trouble, Runnable afterwards) throws Exception {
        fleet.awaitHealthy();
        Queue<String> oddAnswers = new ConcurrentLinkedQueue<>();
        try (var recipients = new Recipients(fleet, transports, oddAnswers, seed);
                var load = new Load(fleet, recipients.agents, deliveriesPerSecond, oddAnswers, seed)) {
            load.awaitAccepted(WARM_UP_DELIVERIES);
            trouble.happen(load);
            load.finish();
            awaitQuiet();
            fleet.awaitHealthy();
            afterwards.run();
            Ledger ledger = Ledger.of(fleet, load, recipients);
            Breaches breaches = Checker.check(ledger);
            return new Verdict(ledger, breaches, historyOf(breaches));
        } catch (ConditionTimeoutException stalled) {
            fleet.logThreads();
            throw stalled;
        }
    }

    private void awaitQuiet() throws IOException, InterruptedException {
        try {
            Eventually.patiently()
                    .until(() -> fleet.jdbc()
                            .sql(
                                    "select not exists(select from open_delivery union all select from sql_send union all select from workflow where ended_at is null)")
                            .query(Boolean.class)
                            .single());
        } catch (ConditionTimeoutException stuck) {
            // The checker names what is left as lost.
            fleet.logThreads();
        }
    }

    private String historyOf(Breaches breaches) {
        String[] ids = ID.matcher(breaches.toString())
                .results()
                .map(MatchResult::group)
                .toArray(String[]::new);
        return String.join(
                "\n",
                fleet.jdbc().sql("""
                (select left(concat_ws(' ', delivery_id, type, attempt, node, started_at, at, error), 500)
                 from event where delivery_id = any(:ids::uuid[]) order by delivery_id, feed)
                union all
                select to_json(open_delivery)::text from open_delivery where id = any(:ids::uuid[])
                """).param("ids", ids).query(String.class).list());
    }
}
