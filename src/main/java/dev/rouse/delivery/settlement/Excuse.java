package dev.rouse.delivery.settlement;

/** Why a failure is not held against its delivery. */
enum Excuse {
    NONE,
    /** The agent's hold explains it, so it costs no attempt and is not final. */
    HOLD,
    /** Its transport is held, and the agent has another, which it does not have to wait for. */
    OTHER_TRANSPORT
}
