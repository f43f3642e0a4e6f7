package dev.rouse.trigger;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.agent.Agent;
import dev.rouse.agent.policy.PolicyOverrides;
import dev.rouse.agent.policy.Retry;
import dev.rouse.agent.policy.Topics;
import dev.rouse.delivery.DeliveryOptions;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.Priority;
import dev.rouse.json.Checks;
import dev.rouse.json.JsonLists;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/** A trigger as a sender states it. */
public record TriggerRequest(
        @Nullable String from,

        @JsonDeserialize(using = TriggerRequest.Recipients.class) @Nullable
        List<String> to,

        @Nullable String topic,

        @Nullable String sourceId,
        @Nullable String type,
        @Nullable Priority priority,
        @Nullable String threadKey,
        @Nullable String subject,
        @Nullable String content,
        @Nullable RawJson payload,
        @Nullable Duration delay,
        @Nullable Instant notBefore,
        @Nullable Duration ttl,
        @Nullable Boolean wake,
        @Nullable Boolean reply,
        @Nullable Retry retry,
        @Nullable Duration timeout,
        @Nullable String causedBy)
        implements SendRequest {

    static final int MAX_RECIPIENTS = 1_000;

    public TriggerRequest {
        if (to == null && topic == null) {
            throw Problem.invalid("to", "is required, or a topic in its place");
        }
        if (to != null && topic != null) {
            throw Problem.invalid("topic", "replaces to; give one of the two");
        }
        Topics.check(topic);
        if (to != null && to.isEmpty()) {
            throw Problem.invalid("to", "needs at least one recipient");
        }
        Checks.label("source_id", sourceId);
        Checks.label("type", type);
        Checks.label("thread_key", threadKey);
        Checks.subject(subject);
        Checks.atMost("delay", delay, Checks.YEAR);
        Checks.positive("ttl", ttl, Checks.YEAR);
        Checks.positive("timeout", timeout, Checks.DAY);
        if (Boolean.TRUE.equals(reply) && Boolean.FALSE.equals(wake)) {
            throw Problem.invalid("reply", "would never come, since wake is false; leave out one of the two");
        }
        if (delay != null && notBefore != null) {
            throw Problem.invalid("not_before", "replaces delay; give one of the two");
        }
    }

    /** One name or a list, without duplicates. */
    static final class Recipients extends ValueDeserializer<List<String>> {
        @Override
        public List<String> deserialize(JsonParser parser, DeserializationContext context) {
            Set<String> names = new LinkedHashSet<>();
            JsonLists.read(parser, context, String.class, name -> {
                names.add(Agent.normalize(name));
                JsonLists.limit(names.size(), MAX_RECIPIENTS, "recipients");
            });
            return List.copyOf(names);
        }
    }

    /** None, if it has a topic. */
    List<String> namedRecipients() {
        return requireNonNullElse(to, List.of());
    }

    Message message() {
        return new Message(
                requireNonNullElse(type, requireNonNullElse(topic, Message.DEFAULT_TYPE)),
                requireNonNullElse(priority, Priority.NORMAL),
                threadKey,
                subject,
                content,
                payload);
    }

    DeliveryOptions options(Instant now) {
        if (notBefore != null && notBefore.isAfter(now.plus(Checks.YEAR))) {
            throw Problem.overLimit("not_before", "must be at most 365d away");
        }
        return new DeliveryOptions(
                !Boolean.FALSE.equals(wake),
                delay == null ? notBefore : now.plus(delay),
                new PolicyOverrides(retry, timeout, null, ttl),
                Boolean.TRUE.equals(reply),
                topic);
    }
}
