package dev.rouse.delivery;

import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The sender's W3C Trace Context, which Rouse passes on. */
public record TraceContext(
        @Nullable String traceparent, @Nullable String tracestate) {

    public static final TraceContext NONE = new TraceContext(null, null);

    private static final Pattern TRACEPARENT =
            Pattern.compile("(?!ff)[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}");
    private static final Pattern HEADER_TEXT = Pattern.compile("[\\t\\x20-\\x7e]+");
    private static final int MAX_STATE = 4_096;

    /** The specification says to ignore a malformed header, not to refuse the request, and a state without its parent. */
    public static TraceContext ofHeaders(@Nullable String traceparent, @Nullable String tracestate) {
        if (traceparent == null || !TRACEPARENT.matcher(traceparent).matches()) {
            return NONE;
        }
        String state = tracestate == null ? "" : wholeEntriesThatFit(tracestate.strip());
        return new TraceContext(traceparent, HEADER_TEXT.matcher(state).matches() ? state : null);
    }

    /** Marks what a hook sends. No request can state it, since a state without a parent is dropped. */
    public static TraceContext ofHook(String name) {
        return new TraceContext(null, "rouse=hook:" + name);
    }

    /** Whether both come from the same hook, or from none. */
    public boolean hasSameHookAs(TraceContext other) {
        return Objects.equals(hookMark(), other.hookMark());
    }

    private @Nullable String hookMark() {
        return traceparent == null ? tracestate : null;
    }

    public Map<String, String> headers() {
        if (traceparent == null) {
            return Map.of();
        }
        return tracestate == null
                ? Map.of("traceparent", traceparent)
                : Map.of("traceparent", traceparent, "tracestate", tracestate);
    }

    private static String wholeEntriesThatFit(String state) {
        return state.length() <= MAX_STATE ? state : state.substring(0, Math.max(0, state.lastIndexOf(',', MAX_STATE)));
    }
}
