package dev.rouse.process;

/** Takes a child's output as it arrives. Calls come from one thread, which reuses the array. */
@FunctionalInterface
public interface Sink {
    void append(byte[] bytes, int offset, int length);
}
