package dev.rouse.faults;

import dev.rouse.agent.policy.Rerun;
import dev.rouse.faults.Recipients.Answer;
import dev.rouse.faults.Recipients.Call;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Holds a ledger against the promise. */
final class Checker {

    private final Breaches breaches = new Breaches();
    private final Ledger ledger;
    private final Map<String, List<Call>> callsByKey;

    private Checker(Ledger ledger) {
        this.ledger = ledger;
        this.callsByKey = ledger.calls().stream().collect(Collectors.groupingBy(Call::key));
    }

    static Breaches check(Ledger ledger) {
        var checker = new Checker(ledger);
        checker.checkEnds();
        checker.checkNotices();
        checker.checkReplies();
        new WorkflowChecker(ledger, checker.breaches).check();
        checker.callsByKey.values().forEach(checker::checkRepeats);
        ledger.calls().stream().filter(ledger::wasCutShort).forEach(checker::checkCutShort);
        ledger.calls().stream()
                .filter(call -> !ledger.wasCutShort(call))
                .collect(Collectors.groupingBy(Call::agent))
                .values()
                .forEach(checker::checkOrderAndOverlap);
        ledger.unfenced().forEach(attempt -> checker.breaches.note(Breach.UNFENCED, attempt));
        ledger.oddAnswers().forEach(answer -> checker.breaches.note(Breach.ODD_ANSWER, answer));
        return checker.breaches;
    }

    private void checkEnds() {
        for (String key : ledger.accepted()) {
            Ledger.Delivery delivery = ledger.deliveries().get(key);
            List<Call> calls = callsByKey.getOrDefault(key, List.of());
            if (delivery == null || !Set.of("delivered", "failed").contains(delivery.state())) {
                breaches.note(Breach.LOST, key, delivery);
            } else if (delivery.state().equals("delivered")) {
                if (calls.stream().noneMatch(call -> finished(delivery, call))) {
                    breaches.note(Breach.DELIVERED_UNFINISHED, delivery, calls);
                }
            } else if (calls.stream().anyMatch(ledger::succeeded) || gaveUpEarly(delivery, calls)) {
                breaches.note(Breach.WRONG_END, delivery, calls);
            }
        }
        ledger.deliveries().forEach((key, delivery) -> {
            if (!ledger.accepted().contains(key)) {
                breaches.note(Breach.INVENTED, key, delivery);
            }
            if (delivery.attempt() > Recipients.MAX_ATTEMPTS) {
                breaches.note(Breach.PAST_MAX_ATTEMPTS, delivery);
            }
        });
    }

    private boolean finished(Ledger.Delivery delivery, Call call) {
        return call.attempt() == delivery.attempt()
                && ledger.succeeded(call)
                && call.receipt().equals(delivery.receipt());
    }

    private boolean gaveUpEarly(Ledger.Delivery delivery, List<Call> calls) {
        // A last attempt that reached nobody may fail only for being cut short, or for a connection that broke.
        boolean anotherIsDue = calls.stream()
                .filter(call -> call.attempt() == delivery.attempt())
                .findFirst()
                .map(this::allowsAnother)
                .orElse(delivery.agent().rerun() == Rerun.ALWAYS
                        || !Set.of("interrupted", "timeout", "network").contains(delivery.category()));
        return anotherIsDue && delivery.attempt() < Recipients.MAX_ATTEMPTS;
    }

    private void checkCutShort(Call call) {
        var attempt = Ledger.Attempt.of(call);
        if (ledger.confirmed().contains(attempt)) {
            breaches.note(Breach.WRONG_END, call);
        }
        // The others' timeouts go by the database's clock, which jumps.
        if (!call.agent().transport().reportsByToken()
                && "timeout".equals(ledger.cutShort().get(attempt))) {
            breaches.note(Breach.FALSE_TIMEOUT, call);
        }
    }

    private void checkNotices() {
        Map<String, Integer> notices = new HashMap<>(ledger.notices());
        for (Ledger.Delivery delivery : ledger.deliveries().values()) {
            if (delivery.state().equals("failed") && notices.merge(delivery.id(), -1, Integer::sum) < 0) {
                breaches.note(Breach.MISSING_NOTICE, delivery);
            }
        }
        notices.forEach((about, surplus) -> {
            if (surplus > 0) {
                breaches.note(Breach.SURPLUS_NOTICE, about);
            }
        });
    }

    private void checkReplies() {
        ledger.deliveries().forEach((key, delivery) -> {
            boolean owed = key.contains(Load.ASKS_FOR_REPLY) && delivery.state().equals("delivered");
            List<String> replies = ledger.replies().getOrDefault(delivery.id(), List.of());
            if (!replies.equals(owed ? List.of(delivery.receipt()) : List.of())) {
                breaches.note(Breach.WRONG_REPLY, delivery, replies);
            }
        });
    }

    private void checkRepeats(List<Call> asArrived) {
        List<Call> calls = asArrived.stream()
                .sorted(Comparator.comparingInt(Call::attempt))
                .toList();
        if (calls.size() > Recipients.MAX_ATTEMPTS) {
            breaches.note(Breach.PAST_MAX_ATTEMPTS, calls);
        }
        for (int i = 1; i < calls.size(); i++) {
            Call last = calls.get(i - 1);
            if (!last.deliveryId().equals(calls.get(i).deliveryId())) {
                breaches.note(Breach.INVENTED, calls);
            } else if (last.agent().rerun() == Rerun.NEVER) {
                breaches.note(Breach.AT_MOST_ONCE_REPEATED, calls);
            } else if (last.attempt() == calls.get(i).attempt() || !allowsAnother(last)) {
                breaches.note(Breach.NEEDLESS_REPEAT, calls);
            }
        }
    }

    private boolean allowsAnother(Call call) {
        if (ledger.wasCutShort(call) || call.answer() == Answer.UNFINISHED) {
            return call.agent().rerun() == Rerun.ALWAYS;
        }
        return call.answer() == Answer.TRANSIENT && call.agent().rerun() != Rerun.NEVER;
    }

    /** @param calls one agent's, in order of arrival */
    private void checkOrderAndOverlap(List<Call> calls) {
        Map<String, Call> lastInThread = new HashMap<>();
        List<Long> underWay = new ArrayList<>();
        for (Call call : calls) {
            underWay.removeIf(ended -> ended < call.began());
            underWay.add(call.ended());
            if (underWay.size() > call.agent().concurrency()) {
                breaches.note(Breach.OVER_CONCURRENCY, call);
            }
            Call last = call.thread() == null ? null : lastInThread.put(call.thread(), call);
            if (last != null && (goesBack(last, call) || last.ended() > call.began())) {
                breaches.note(Breach.OUT_OF_THREAD_ORDER, last, call);
            }
        }
    }

    /** The retry of a merged call begins with its oldest message again. */
    private static boolean goesBack(Call last, Call next) {
        boolean retry = last.answeredId().equals(next.answeredId()) && last.attempt() < next.attempt();
        return last.place() > next.place() && !retry;
    }
}
