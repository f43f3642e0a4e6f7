package dev.rouse.delivery;

public enum State {
    QUEUED,
    RUNNING,
    RETRYING,
    DELIVERED,
    STORED,
    FAILED,
    CANCELED;

    public boolean isOpen() {
        return this == QUEUED || this == RUNNING || this == RETRYING;
    }
}
