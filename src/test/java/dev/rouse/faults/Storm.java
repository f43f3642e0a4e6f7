package dev.rouse.faults;

import dev.rouse.testing.Eventually;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** Lets faults loose on a fleet. Those of different nodes overlap, but one node is always spared. */
final class Storm {

    private static final int LONGEST_GAP_MILLIS = 1_500;

    private record Blow(Fault fault, CompletableFuture<Void> over) {}

    private final Map<Member, Blow> blows = new HashMap<>();
    private final Fleet fleet;
    private final Random random;

    Storm(Fleet fleet, Random random) {
        this.fleet = fleet;
        this.random = random;
    }

    void rage(List<Fault> faults) throws InterruptedException {
        for (Fault fault : faults) {
            Thread.sleep(random.nextInt(LONGEST_GAP_MILLIS));
            int choice = random.nextInt(fleet.members.size());
            if (fault.hitsEveryNode()) {
                awaitEnd(blow -> blow.fault().needsDatabase());
                fault.strike(fleet, fleet.members.get(choice));
            } else {
                List<Member> unharmed = Eventually.patiently().until(this::unharmed, members -> members.size() > 1);
                Member victim = unharmed.get(choice % unharmed.size());
                blows.put(
                        victim,
                        new Blow(
                                fault,
                                CompletableFuture.runAsync(
                                        () -> fault.strike(fleet, victim), work -> new Thread(work, "fault").start())));
            }
        }
        awaitEnd(blow -> true);
    }

    private void awaitEnd(Predicate<Blow> which) {
        blows.values().stream().filter(which).forEach(blow -> blow.over().join());
    }

    private List<Member> unharmed() {
        awaitEnd(blow -> blow.over().isDone());
        blows.values().removeIf(blow -> blow.over().isDone() && !blow.over().isCompletedExceptionally());
        return fleet.members.stream()
                .filter(member -> !blows.containsKey(member))
                .toList();
    }
}
