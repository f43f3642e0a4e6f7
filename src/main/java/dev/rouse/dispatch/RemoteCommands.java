package dev.rouse.dispatch;

import dev.rouse.access.Caller;

/** The commands that runners run, which no node has among its own. */
public interface RemoteCommands {

    /** Whether its runner has yet to report its end, and its timeout has not passed. */
    boolean mayStillRun(Caller.AttemptId attempt);
}
