package dev.rouse.dispatch;

import dev.rouse.agent.Agent;
import dev.rouse.delivery.Trigger;
import java.util.List;

/** A new trigger with its recipients, as they stood when it was checked. */
public record Submission(Trigger trigger, List<Agent> recipients) {

    private static final int MANY = 100;

    /** Whether it goes to so many subscribers that one or another of them is likely to change while it is stored. */
    public boolean isBroadcast() {
        return recipients.size() > MANY && trigger.options().topic() != null;
    }
}
