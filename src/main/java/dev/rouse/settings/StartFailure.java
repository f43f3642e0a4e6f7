package dev.rouse.settings;

/** A mistake that stops the start. It is reported as its message, without a stack trace. */
public final class StartFailure extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public StartFailure(String message) {
        super(message);
    }
}
