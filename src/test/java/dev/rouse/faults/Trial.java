package dev.rouse.faults;

import dev.rouse.testing.Eventually;
import java.time.Duration;
import org.awaitility.core.ConditionTimeoutException;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Load on a fleet while something happens to it, and then the reckoning. */
record Trial(Fleet fleet, long seed, int deliveriesPerSecond, int deliveries) {

    private static final int WARM_UP_DELIVERIES = 200;

    @FunctionalInterface
    interface Trouble {
        void happen() throws Exception;
    }

    record Verdict(Ledger ledger, Breaches breaches) {
        @Override
        public String toString() {
            return ledger + "\n" + breaches;
        }
    }

    Verdict run(Trouble trouble) throws Exception {
        return run(trouble, () -> {});
    }

    /** The load goes on until the trouble is over and enough deliveries are accepted. */
    Verdict run(Trouble trouble, Trouble afterwards) throws Exception {
        fleet.awaitHealthy();
        try (var recipients = new Recipients(fleet.api(), seed);
                var load = new Load(fleet, recipients.agents, deliveriesPerSecond, seed)) {
            Eventually.patiently().until(() -> load.accepted.size() >= WARM_UP_DELIVERIES);
            trouble.happen();
            Eventually.patiently()
                    .atMost(Duration.ofMinutes(3).plusSeconds(5L * deliveries / deliveriesPerSecond))
                    .until(() -> load.accepted.size() >= deliveries);
            load.finish();
            awaitQuiet();
            fleet.awaitHealthy();
            afterwards.happen();
            Ledger ledger = Ledger.of(fleet, load, recipients);
            return new Verdict(ledger, Checker.check(ledger));
        }
    }

    private void awaitQuiet() {
        JdbcClient jdbc = fleet.jdbc();
        try {
            Eventually.patiently()
                    .until(() -> jdbc.sql(
                                    "select not exists(select from open_delivery union all select from workflow where ended_at is null)")
                            .query(Boolean.class)
                            .single());
        } catch (ConditionTimeoutException stuck) {
            // The checker names what is left as lost.
            jdbc.sql("select d::text from open_delivery as d order by position limit 10")
                    .query(String.class)
                    .list()
                    .forEach(System.out::println);
        }
    }
}
