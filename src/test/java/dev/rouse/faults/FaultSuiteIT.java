package dev.rouse.faults;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.faults.Member.Setup;
import dev.rouse.faults.Recipients.Transport;
import dev.rouse.json.EnumNames;
import dev.rouse.testing.Eventually;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The promise, on three real nodes. They share one fleet, since starts are what takes the time. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FaultSuiteIT {

    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final Integer FAULTS = Integer.getInteger("faults.count");
    private static final int DELIVERIES = Integer.getInteger("faults.deliveries", 2_000);
    private static final int RATE = Integer.getInteger("faults.rate", 250);
    private static final Duration LIMIT = Duration.ofMinutes(Long.getLong("faults.minutes", 24 * 60));
    private static final Duration LEASE = Duration.ofSeconds(3);
    /** A run of the default length leaves these to RecoveryIT. */
    private static final Set<Fault> ORDERLY_RESTARTS = Set.of(Fault.TERMINATE, Fault.ROLLING_RESTART);

    private static Fleet fleet;

    private final Trial briefly = new Trial(fleet, Set.of(Transport.HTTP), SEED, RATE);

    @BeforeAll
    static void start() {
        fleet = new Fleet(LEASE, Setup.PLAIN, Setup.MOVABLE_CLOCK, Setup.BEHIND_POOLER);
    }

    @AfterAll
    static void stop() throws IOException {
        fleet.close();
    }

    @Test
    @Order(1)
    void thePromiseHoldsUnderFaults() throws Exception {
        var random = new Random(SEED);
        List<Fault> kinds = Stream.of(Fault.values())
                .filter(fault -> FAULTS != null || !ORDERLY_RESTARTS.contains(fault))
                .filter(FaultSuiteIT::isPossible)
                .toList();
        List<Fault> faults = Fault.draw(kinds, requireNonNullElse(FAULTS, kinds.size()), random);
        if (fleet.members.stream().allMatch(member -> member.pooler == null)) {
            System.out.println("Skipped for a missing program: the node behind a pooler");
        }

        var storm = new Storm(fleet, random);
        Trial.Verdict verdict;
        try (var sources = new SourceLoad(fleet)) {
            verdict = new Trial(fleet, EnumSet.allOf(Transport.class), SEED, RATE).run(load -> {
                storm.rage(load, faults, DELIVERIES, LIMIT);
                sources.awaitSome();
                sources.finish();
            });
            System.out.println(sources.check(verdict.breaches()));
        }

        System.out.printf(
                "Seed %d, %d faults %s, %d replies lost%n%s",
                SEED,
                storm.struck.size(),
                storm.struck.stream()
                        .collect(Collectors.groupingBy(fault -> fault, TreeMap::new, Collectors.counting())),
                fleet.members.stream()
                        .mapToInt(member -> member.network.lostReplies())
                        .sum(),
                verdict);
        double batched = total("rouse_outcomes_batched_total");
        double all = total("rouse_outcomes_total");
        System.out.printf("%.0f of %.0f outcomes since the last restarts were recorded under load%n", batched, all);
        assertThat(verdict.breaches().kinds()).isEmpty();
        assertThat(storm.struck).as("faults within faults.minutes").hasSameSizeAs(faults);
        assertThat(batched).as("outcomes under load").isPositive();
        assertThat(verdict.ledger().count(Transport.HTTP, "failed")).isPositive();
        assertThat(verdict.ledger().replies()).isNotEmpty();
        assertThat(verdict.ledger().calls()).anyMatch(Recipients.Call::wasMerged);
        assertThat(Transport.values()).allMatch(transport -> verdict.ledger().count(transport, "delivered") > 0);
    }

    /** A schedule passes over a tick whenever it moves on, and a hook's repeats get new source ids. */
    @Test
    @Order(4)
    void theCheckerNoticesALostTickAndAnEventThatRanTwice() {
        fleet.awaitHealthy();
        var breaches = new Breaches();
        fleet.jdbc().sql("""
        create function hurry() returns trigger language plpgsql as $$
        begin
            new.next_at = new.next_at + interval '1 s';
            return new;
        end $$;
        create trigger hurry before update on schedule
            for each row when (new.next_at > old.next_at) execute function hurry();
        create function forget() returns trigger language plpgsql as $$
        begin
            new.source_id = new.id;
            return new;
        end $$;
        create trigger forget before insert on trigger
            for each row when (new.source_id like 'load-%') execute function forget()
        """).update();
        try (var sources = new SourceLoad(fleet)) {
            sources.awaitSome();
            sources.finish();
            sources.check(breaches);
        } finally {
            fleet.jdbc().sql("drop function hurry, forget cascade").update();
        }

        assertThat(breaches.kinds()).as(breaches::toString).containsExactly(Breach.LOST, Breach.INVENTED);
    }

    private static boolean isPossible(Fault fault) {
        boolean possible = fleet.members.stream().anyMatch(member -> fault.canStrike(fleet, member));
        if (!possible) {
            System.out.println("Skipped for a missing program: " + EnumNames.of(fault));
        }
        return possible;
    }

    private static double total(String metric) {
        return fleet.members.stream()
                .mapToDouble(member -> member.count(metric))
                .sum();
    }

    /** Without the lease check in a start, a node that was taken over carries on until it finds out. */
    @Test
    @Order(2)
    void theCheckerNoticesBrokenFencing() throws Exception {
        String gate = fleet.jdbc()
                .sql("select pg_get_functiondef('start_gate'::regproc)")
                .query(String.class)
                .single();
        fleet.jdbc().sql(gate.replace("starter is not null", "false")).update();

        Trial.Verdict verdict = briefly.run(load -> {
            for (int round = 0; round < 2; round++) {
                fleet.members.forEach(member -> Fault.SLEEP.strike(fleet, member));
            }
        });

        fleet.jdbc().sql(gate).update();
        assertThat(verdict.breaches().kinds()).as(verdict::toString).contains(Breach.UNFENCED);
    }

    /** Notices wait in a table that no crash survives, and reach the inbox in a later transaction. */
    @Test
    @Order(3)
    void theCheckerNoticesANoticeOutsideItsTransaction() throws Exception {
        fleet.jdbc().sql("""
                create unlogged table late_notice (like ended_delivery);
                create function put_off() returns trigger language plpgsql as $$
                begin
                    insert into late_notice select new.*;
                    return null;
                end $$;
                create trigger put_off before insert on ended_delivery
                for each row when (new.sender_id = 0) execute function put_off()
                """).update();

        Trial.Verdict verdict = briefly.run(
                load -> {
                    Eventually.await()
                            .until(() -> fleet.jdbc()
                                    .sql("select exists(table late_notice)")
                                    .query(Boolean.class)
                                    .single());
                    fleet.database.crash();
                },
                () -> fleet.jdbc()
                        .sql("drop function put_off cascade; insert into ended_delivery table late_notice")
                        .update());

        assertThat(verdict.breaches().kinds()).as(verdict::toString).contains(Breach.MISSING_NOTICE);
    }
}
