package dev.rouse.dispatch;

import static java.util.Objects.requireNonNull;

import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.api.Times;
import dev.rouse.delivery.Backlog;
import dev.rouse.delivery.Starter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Starts waiting deliveries from the retry table: retries, delayed ones and backlog. */
@Component
class Poller {

    private static final Duration WITHOUT_ROOM = Duration.ofMillis(50);
    private static final long BEAT_MILLIS = 32;
    private static final int MAX_LOOK_AHEAD = 5_000;

    private record Look(Lane lane, Agent agent, Admission admission, int asked) {}

    private final Backlog backlog;
    private final Launcher launcher;
    private final Lanes lanes;
    private final Flights flights;
    private final Agents agents;

    Poller(Backlog backlog, Launcher launcher, Lanes lanes, Flights flights, Agents agents) {
        this.backlog = backlog;
        this.launcher = launcher;
        this.lanes = lanes;
        this.flights = flights;
        this.agents = agents;
    }

    /** Leaves each lane with an alarm for when time alone will give it something to start. */
    void startDue(List<Lane> stirred, Starter starter, Instant now) {
        List<Look> looks = new ArrayList<>();
        int asked = 0;
        for (Lane lane : stirred) {
            if (asked < MAX_LOOK_AHEAD
                    && !Times.later(lane.nextDue, lane.restUntil).isAfter(now)) {
                Agent agent = agents.get(lane.agentId);
                Admission admission = launcher.admission(lane, agent, now);
                if (admission.slots() > 0) {
                    looks.add(new Look(
                            lane,
                            agent,
                            admission,
                            admission.lookAhead() + (lane.congested ? Admission.MAX_AT_ONCE : 0)));
                    asked += admission.lookAhead();
                }
            }
        }
        if (!looks.isEmpty()) {
            start(looks, starter, now);
        }
        stirred.forEach(lane -> lanes.setAlarm(lane, alarm(lane, now)));
    }

    private void start(List<Look> looks, Starter starter, Instant now) {
        Map<Integer, List<Backlog.Candidate>> lines =
                backlog.candidates(looks.stream().collect(Collectors.toMap(look -> look.lane().agentId, Look::asked)));
        var room = flights.room();
        List<Backlog.Candidate> chosen = new ArrayList<>();
        List<Backlog.Candidate> followers = new ArrayList<>();
        Map<Integer, Agent> plannedOn = new HashMap<>();
        Map<Lane, Instant> nextDue = new HashMap<>();
        for (Look look : looks) {
            Lane lane = look.lane();
            List<Backlog.Candidate> line = lines.getOrDefault(lane.agentId, List.of());
            Admission.Selection selection = look.admission()
                    .select(line, look.asked(), candidate -> lane.isBusyWith(candidate.id(), candidate.threadKey()));
            List<Backlog.Candidate> fitting = selection.chosen().stream()
                    .takeWhile(candidate -> room.test(candidate.size() + lane.replySize))
                    .toList();
            if (fitting.size() < selection.chosen().size()) {
                lane.restUntil = now.plus(WITHOUT_ROOM);
            } else {
                nextDue.put(lane, selection.nextDue());
            }
            lane.congested = fitting.size() < look.admission().slots()
                    && selection.nextDue().equals(Instant.EPOCH);
            lane.usedAt = now;
            chosen.addAll(fitting);
            followers.addAll(selection.followers());
            plannedOn.put(lane.agentId, look.agent());
        }
        backlog.setBehind(followers);
        for (Backlog.Started started : backlog.start(chosen, starter, plannedOn)) {
            int agentId = started.delivery().recipientId();
            launcher.launch(
                    lanes.get(agentId), requireNonNull(plannedOn.get(agentId)), started.delivery(), started.trigger());
        }
        nextDue.forEach((lane, dueAt) -> lane.nextDue = dueAt.isAfter(now) ? Times.later(dueAt, nextBeat(now)) : dueAt);
    }

    // Retries that fall due close together are started together, by one statement for all lanes.
    private static Instant nextBeat(Instant now) {
        return Instant.ofEpochMilli((now.toEpochMilli() / BEAT_MILLIS + 1) * BEAT_MILLIS);
    }

    private Instant alarm(Lane lane, Instant now) {
        if (!lane.owned) {
            return lane.restUntil.isAfter(now) ? lane.restUntil : Instant.MAX;
        }
        Instant wanted = Times.later(lane.nextDue, lane.restUntil);
        return wanted.isAfter(now)
                ? wanted
                : Times.later(
                        wanted,
                        launcher.admission(lane, agents.get(lane.agentId), now).opensAt());
    }
}
