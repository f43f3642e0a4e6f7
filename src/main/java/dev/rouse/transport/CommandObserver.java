package dev.rouse.transport;

import dev.rouse.command.RunListener;

/** A bean that follows every command that this node runs. */
public interface CommandObserver {

    /** Called before the attempt's command starts, on a thread that may block. */
    RunListener follow(Attempt attempt);
}
