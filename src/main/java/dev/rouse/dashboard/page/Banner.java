package dev.rouse.dashboard.page;

import dev.rouse.delivery.api.DeliveryView;
import dev.rouse.problem.Texts;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What an action did, in the past tense, so that it stays true. The state of its delivery or agent is read anew each time
 * that it is shown.
 *
 * @param link what was acted on; it ends the text
 */
public record Banner(
        String text,
        @Nullable Link link,
        boolean refused,
        @Nullable UUID deliveryId,
        @Nullable String agent) {

    // It travels in a cookie, which holds 4 KiB.
    private static final int MAX_TEXT = 400;
    private static final int MAX_LABEL = 150;

    public record Link(String label, String path) {}

    public static Banner of(String text) {
        return new Banner(Texts.clip(text, MAX_TEXT), null, false, null, null);
    }

    public static Banner of(String text, String label, String path) {
        return new Banner(text, new Link(Texts.clip(label, MAX_LABEL), path), false, null, null);
    }

    public static Banner ofDelivery(String text, DeliveryView delivery) {
        String label = "%s → %s: %s".formatted(delivery.from(), delivery.to(), Formats.about(delivery));
        return new Banner(
                text,
                new Link(Texts.clip(label, MAX_LABEL), Links.delivery(delivery.id())),
                false,
                delivery.id(),
                null);
    }

    public static Banner ofAgent(String text, String name) {
        return new Banner(text, new Link(name, Links.agent(name)), false, null, name);
    }

    public static Banner refusal(String text) {
        return new Banner(Texts.clip(text, MAX_TEXT), null, true, null, null);
    }
}
