package dev.rouse.faults;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** What can go wrong. Each returns once it has been put right. */
@SuppressWarnings("ImmutableEnumChecker") // the actions hold no state
enum Fault {
    KILL(2, (fleet, victim) -> {
        victim.jar().kill();
        victim.restart();
    }),
    TERMINATE(2, (fleet, victim) -> {
        victim.jar().terminate();
        victim.restart();
    }),
    FREEZE(3, (fleet, victim) -> {
        victim.signal("STOP");
        outlastLease(fleet);
        victim.signal("CONT");
    }),
    /** What a machine finds when it wakes from sleep: its clock stood still, so it is taken over and does not know. */
    SLEEP(2, (fleet, victim) -> {
        fleet.jdbc().sql("delete from node where name = ?").param(victim.name).update();
        Thread.sleep(fleet.lease.toMillis() / 3);
    }),
    /** The victim alone loses the database, and what it sent meanwhile arrives after its takeover. */
    PARTITION(2, (fleet, victim) -> {
        victim.network.stall();
        outlastLease(fleet);
        victim.network.heal();
    }),
    /** Commits succeed and their replies are lost: those of outcomes, and those of intake and starts. */
    CUT(5, (fleet, victim) -> {
        for (int cut = 0; cut < 10; cut++) {
            victim.network.loseReplyTo(cut % 2 == 0 ? "COMMIT" : Load.MARK);
            Thread.sleep(150);
        }
        victim.network.heal();
    }),
    DATABASE_CRASH(2, (fleet, victim) -> fleet.crashDatabase()),
    DATABASE_OUTAGE(2, (fleet, victim) -> {
        fleet.members.forEach(member -> member.network.refuse());
        outlastLease(fleet);
        fleet.members.forEach(member -> member.network.heal());
    });

    @FunctionalInterface
    private interface Action {
        void run(Fleet fleet, Member victim) throws Exception;
    }

    private final int weight;
    private final Action action;

    Fault(int weight, Action action) {
        this.weight = weight;
        this.action = action;
    }

    /** One of each kind first, and then by weight; in an order that the seed decides. */
    static List<Fault> draw(int count, Random random) {
        List<Fault> deck = Stream.of(values())
                .flatMap(fault -> Collections.nCopies(fault.weight, fault).stream())
                .toList();
        List<Fault> drawn = new ArrayList<>(Stream.concat(
                        Stream.of(values()), Stream.generate(() -> deck.get(random.nextInt(deck.size()))))
                .limit(count)
                .toList());
        Collections.shuffle(drawn, random);
        return drawn;
    }

    boolean hitsEveryNode() {
        return this == DATABASE_CRASH || this == DATABASE_OUTAGE;
    }

    /** A node does not start without its database, and nobody is taken over without it. */
    boolean needsDatabase() {
        return this == KILL || this == TERMINATE || this == SLEEP;
    }

    void strike(Fleet fleet, Member victim) {
        try {
            action.run(fleet, victim);
        } catch (Exception e) {
            throw new IllegalStateException(this + " of " + victim.name + " went wrong", e);
        }
    }

    private static void outlastLease(Fleet fleet) throws InterruptedException {
        Thread.sleep(fleet.lease.toMillis() * 3 / 2);
    }
}
