package dev.rouse.dashboard;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agents;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.State;
import dev.rouse.delivery.api.Deliveries;
import dev.rouse.delivery.api.DeliveryView;
import dev.rouse.delivery.queue.QueueCounts;
import dev.rouse.delivery.queue.Triggers;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import dev.rouse.web.ReplyMemory;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** The deliveries that wait for a manual agent's answer. */
@Component
public class Questions {

    public record Question(DeliveryView delivery, Message message) {}

    private final QueueCounts counts;
    private final Agents agents;
    private final Deliveries deliveries;
    private final Triggers triggers;
    private final ReplyMemory memory;

    Questions(QueueCounts counts, Agents agents, Deliveries deliveries, Triggers triggers, ReplyMemory memory) {
        this.counts = counts;
        this.agents = agents;
        this.deliveries = deliveries;
        this.triggers = triggers;
        this.memory = memory;
    }

    long count() {
        return waiting().mapToLong(QueueCounts.Count::count).sum();
    }

    /** Oldest first. Each agent's list is in the order of ids, so one cursor serves them all. */
    Page<Question> page(Paging paging) {
        List<Page<DeliveryView>> own = waiting()
                .map(count -> Search.read(Map.of("to", agents.nameOf(count.agentId())), count.state()))
                .map(filter -> deliveries.list(
                        Caller.ADMIN, filter, Deliveries.Order.OLDEST, new Paging(paging.limit() + 1, paging.cursor())))
                .toList();
        List<DeliveryView> all = own.stream()
                .flatMap(page -> page.items().stream())
                .sorted(Comparator.comparing(delivery -> delivery.id().toString()))
                .toList();
        return paging.page(all, DeliveryView::id).map(this::question);
    }

    private Stream<QueueCounts.Count> waiting() {
        return counts.current().open().stream()
                .filter(count -> count.state() != State.RUNNING
                        && agents.get(count.agentId()).spec().awaitsAnswers());
    }

    private Question question(DeliveryView delivery) {
        Message message = triggers.find(delivery.triggerId()).orElseThrow().message();
        memory.chargeRequest(message.texts().stream().mapToLong(String::length).sum());
        return new Question(delivery, message);
    }
}
