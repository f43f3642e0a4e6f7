package dev.rouse.agent.hold;

import dev.rouse.json.EnumNames;

/** Which of an agent's two transports an attempt goes by. */
public enum Via {
    TRANSPORT,
    FALLBACK;

    /** The field of the agent that states it. */
    public String field() {
        return EnumNames.of(this);
    }
}
