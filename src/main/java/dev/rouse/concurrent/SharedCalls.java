package dev.rouse.concurrent;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * Lets threads share a query or a commit. One has the turn, and serves the oldest waiting requests with one call, on its
 * own thread. Requests that arrive meanwhile gather for the next.
 */
public final class SharedCalls<Q, A> {

    private record Waiting<Q, A>(Q request, int size, CompletableFuture<A> answer) {}

    private final Queue<Waiting<Q, A>> waiting = new ConcurrentLinkedQueue<>();
    private final Lock lock = new ReentrantLock();
    private final Condition turnEnded = lock.newCondition();
    private final int maxSize;
    private final Function<List<Q>, List<A>> serve;
    private boolean serving;

    /**
     * @param maxSize of the requests in one call together
     * @param serve answers each request of a group, in their order
     */
    public SharedCalls(int maxSize, Function<List<Q>, List<A>> serve) {
        this.maxSize = maxSize;
        this.serve = serve;
    }

    /** Throws what the call that served this request threw. */
    public A submit(Q request, int size) {
        var answer = new CompletableFuture<A>();
        waiting.add(new Waiting<>(request, size, answer));
        while (awaitTurn(answer)) {
            try {
                answer(nextGroup());
            } finally {
                endTurn();
            }
        }
        try {
            return answer.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** False once the request has been answered. */
    private boolean awaitTurn(CompletableFuture<A> answer) {
        lock.lock();
        try {
            while (serving && !answer.isDone()) {
                turnEnded.awaitUninterruptibly();
            }
            if (answer.isDone()) {
                return false;
            }
            serving = true;
            return true;
        } finally {
            lock.unlock();
        }
    }

    private void endTurn() {
        lock.lock();
        try {
            serving = false;
            turnEnded.signalAll();
        } finally {
            lock.unlock();
        }
    }

    private List<Waiting<Q, A>> nextGroup() {
        List<Waiting<Q, A>> group = new ArrayList<>(List.of(waiting.remove()));
        int room = maxSize - group.get(0).size();
        while (!waiting.isEmpty() && waiting.element().size() <= room) {
            room -= waiting.element().size();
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
