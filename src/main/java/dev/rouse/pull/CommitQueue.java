package dev.rouse.pull;

import dev.rouse.delivery.admission.Admission;
import dev.rouse.web.Problems;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * One agent's claims, or its reports, on this node. Whoever has the turn serves those who wait too, so they share one
 * commit and take one database connection between them.
 */
final class CommitQueue<Q, A> {

    /** The most attempts in one commit, and so in one request. */
    static final int MAX_ATTEMPTS = Admission.MAX_AT_ONCE;

    private record Waiting<Q, A>(Q request, int attempts, CompletableFuture<A> answer) {}

    private final Queue<Waiting<Q, A>> waiting = new ConcurrentLinkedQueue<>();
    private final Function<List<Q>, List<A>> serve;
    // Fair, so that those who have been served leave before a newcomer takes the next turn.
    private final Lock turn = new ReentrantLock(true);

    /** @param serve answers each request of a group, in their order */
    CommitQueue(Function<List<Q>, List<A>> serve) {
        this.serve = serve;
    }

    /** @param attempts how many the request may start or end */
    A submit(Q request, int attempts) {
        var mine = new CompletableFuture<A>();
        waiting.add(new Waiting<>(request, attempts, mine));
        turn.lock();
        try {
            while (!mine.isDone()) {
                answer(nextGroup());
            }
        } finally {
            turn.unlock();
        }
        try {
            return mine.join();
        } catch (CompletionException e) {
            throw Problems.of(e);
        }
    }

    private List<Waiting<Q, A>> nextGroup() {
        List<Waiting<Q, A>> group = new ArrayList<>(List.of(waiting.remove()));
        int room = MAX_ATTEMPTS - group.get(0).attempts();
        while (!waiting.isEmpty() && waiting.element().attempts() <= room) {
            room -= waiting.element().attempts();
            group.add(waiting.remove());
        }
        return group;
    }

    private void answer(List<Waiting<Q, A>> group) {
        try {
            Iterator<A> answers =
                    serve.apply(group.stream().map(Waiting::request).toList()).iterator();
            group.forEach(each -> each.answer().complete(answers.next()));
        } catch (RuntimeException | Error e) {
            group.forEach(each -> each.answer().completeExceptionally(e));
        }
    }
}
