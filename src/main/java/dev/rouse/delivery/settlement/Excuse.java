package dev.rouse.delivery.settlement;

/**
 * Why a failure is not held against its delivery.
 *
 * @param byHold the agent's hold explains it, so it costs no attempt and is not final
 * @param handedOver its transport is held, and the agent has another, so the retry does not wait
 */
record Excuse(boolean byHold, boolean handedOver) {
    static final Excuse NONE = new Excuse(false, false);
}
