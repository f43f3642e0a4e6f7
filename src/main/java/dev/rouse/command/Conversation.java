package dev.rouse.command;

import dev.rouse.codingcli.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the session of one attempt at a coding CLI is kept. Its methods may block. */
public interface Conversation {

    /** Keeps nothing, so each run has a new session. */
    Conversation NONE = new Conversation() {};

    /** The session to resume. */
    default @Nullable Session session() {
        return null;
    }

    /** What that session has missed of its thread or, if it is not {@code resumed}, what a new one should know. */
    default History missed(boolean resumed) {
        return History.NONE;
    }

    /** Whether a session that has called tools in this attempt may still be replaced, though its successor may repeat them. */
    default boolean mayRepeatWork() {
        return true;
    }

    /** The CLI has named its session. A retry resumes that one, however this run ends. */
    default void named(String sessionId) {}

    /** @param succeeded only then does the session count as told, since a CLI may forget a turn that failed */
    default void ended(Session session, List<String> deniedTools, boolean succeeded) {}
}
