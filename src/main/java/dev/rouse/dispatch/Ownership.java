package dev.rouse.dispatch;

import dev.rouse.database.Hiccups;
import dev.rouse.database.Signals;
import dev.rouse.delivery.Starter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Takes and gives up agents. An agent changes hands only while nothing of it runs on its owner. */
@Component
class Ownership {

    private static final Duration BETWEEN_CLAIMS = Duration.ofMillis(250);
    private static final Duration IDLE = Duration.ofMinutes(10);

    private final Lanes lanes;
    private final Membership membership;
    private final Reconciler reconciler;
    private final JdbcClient jdbc;
    private final Hiccups hiccups;
    private final Signals signals;
    private Roster roster;

    Ownership(
            Lanes lanes,
            Membership membership,
            Reconciler reconciler,
            JdbcClient jdbc,
            Hiccups hiccups,
            Signals signals) {
        this.lanes = lanes;
        this.membership = membership;
        this.reconciler = reconciler;
        this.jdbc = jdbc;
        this.hiccups = hiccups;
        this.signals = signals;
        this.roster = membership.roster();
    }

    /** The fence under which the lanes are owned. */
    Starter starter() {
        return new Starter(roster.me(), membership.name());
    }

    void followRoster() {
        Roster latest = membership.roster();
        if (!latest.equals(roster)) {
            boolean takenOver = !latest.me().equals(roster.me());
            roster = latest;
            for (Lane lane : lanes.all()) {
                lane.owned &= !takenOver;
                lanes.stir(lane);
            }
        }
    }

    /** Until the new roster is known, nothing is owned. */
    void lose() {
        lanes.all().forEach(lane -> lane.owned = false);
        membership.doubt();
    }

    void stirIdle(Instant now) {
        lanes.all().stream().filter(lane -> isIdle(lane, now)).forEach(lanes::stir);
    }

    void update(List<Lane> stirred, Instant now) {
        List<Lane> wanted = new ArrayList<>();
        List<Lane> unwanted = new ArrayList<>();
        for (Lane lane : stirred) {
            if (roster.prefersMeFor(lane.agentId) && !isIdle(lane, now)) {
                if (!lane.owned && !lane.restUntil.isAfter(now)) {
                    wanted.add(lane);
                }
            } else if (lane.flights().isEmpty()) {
                unwanted.add(lane);
            }
        }
        release(unwanted);
        claim(wanted, now);
    }

    private static boolean isIdle(Lane lane, Instant now) {
        // The line of an agent that this node starts nothing for is never looked at. If it has work, the sweep says so.
        return lane.owned
                && (lane.nextDue.equals(Instant.MAX) || lane.nextDue.equals(Instant.EPOCH))
                && lane.usedAt.plus(IDLE).isBefore(now);
    }

    private void claim(List<Lane> wanted, Instant now) {
        if (wanted.isEmpty()) {
            return;
        }
        // The second part finds what an earlier claim took before its reply was lost.
        Set<Integer> mine = Set.copyOf(inTurn(() -> jdbc.sql("""
                with claimed as (
                    insert into ownership (agent_id, node_id)
                    select agent_id, id
                    from (select id from node where id = :node for key share) as me, unnest(:agents) as agent_id
                    order by agent_id
                    on conflict do nothing
                    returning agent_id
                )
                select agent_id from claimed
                union all
                select wanted from unnest(:agents) as wanted
                where (select node_id from ownership where agent_id = wanted) = :node
                """)
                .param("node", roster.me())
                .param("agents", ids(wanted))
                .query((row, number) -> row.getInt(1))
                .list()));
        List<Lane> claimed =
                wanted.stream().filter(lane -> mine.contains(lane.agentId)).toList();
        reconciler.reconcile(claimed, roster.me());
        for (Lane lane : wanted) {
            lane.usedAt = now;
            if (mine.contains(lane.agentId)) {
                lane.own();
            } else {
                lane.restUntil = now.plus(BETWEEN_CLAIMS);
            }
        }
    }

    private void release(List<Lane> unwanted) {
        if (unwanted.isEmpty()) {
            return;
        }
        // The next owner would take a start whose reply was lost for an interrupted attempt.
        reconciler.reconcile(unwanted, roster.me());
        unwanted.forEach(lane -> lane.owned = false);
        inTurn(() -> jdbc.sql("""
                delete from ownership where agent_id = any(:agents) and node_id::text = :node
                """)
                .param("node", roster.me().toString())
                .param("agents", ids(unwanted))
                .update());
        unwanted.forEach(lanes::drop);
        signals.sendToPeers(
                Signals.Kind.WORK,
                unwanted.stream()
                        .filter(lane -> !lane.nextDue.equals(Instant.MAX))
                        .map(lane -> lane.agentId)
                        .toList());
    }

    /** A change whose connection was lost may still commit. The next one waits for that, or it could be undone unseen. */
    private <T> T inTurn(Supplier<T> change) {
        return hiccups.inTransaction(() -> {
            jdbc.sql("select pg_advisory_xact_lock(hashtext('rouse ownership'), ?)")
                    .param(roster.me().hashCode())
                    .query()
                    .listOfRows();
            return change.get();
        });
    }

    private static Integer[] ids(List<Lane> some) {
        return some.stream().map(lane -> lane.agentId).toArray(Integer[]::new);
    }
}
