package dev.rouse.source;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.json.RawJson;
import org.jspecify.annotations.Nullable;

/** What a schedule and a hook both state: who sends, and either a trigger or a workflow as a template. */
public interface SourceSpec {

    @Nullable
    String from();

    @Nullable
    RawJson trigger();

    @Nullable
    RawJson workflow();

    static String orAdmin(@Nullable String from) {
        return from == null ? Caller.ADMIN.name() : Agent.normalize(from);
    }
}
