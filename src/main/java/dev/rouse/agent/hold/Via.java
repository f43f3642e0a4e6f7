package dev.rouse.agent.hold;

/** Which of an agent's two transports an attempt goes by. */
public enum Via {
    TRANSPORT,
    FALLBACK
}
