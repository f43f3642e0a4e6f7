package dev.rouse.failure;

import java.util.Locale;

/** The kind of a failure. */
public enum Category {
    TIMEOUT,
    NETWORK,
    RATE_LIMIT,
    CAPACITY,
    CRASH,
    QUOTA,
    AUTH,
    INVALID,
    CONFIG,
    CONTRACT,
    UNKNOWN,
    INTERRUPTED,
    EXPIRED,
    /** The answer of a manual agent was no. */
    REFUSED;

    /** Whether failures of this kind pass by themselves. */
    public boolean passes() {
        return switch (this) {
            case TIMEOUT, NETWORK, RATE_LIMIT, CAPACITY, CRASH -> true;
            case QUOTA, AUTH, INVALID, CONFIG, CONTRACT, UNKNOWN, INTERRUPTED, EXPIRED, REFUSED -> false;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
