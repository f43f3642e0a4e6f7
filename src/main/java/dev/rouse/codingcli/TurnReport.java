package dev.rouse.codingcli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.rouse.failure.Output;
import dev.rouse.failure.SafeText;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a CLI's events have said of one turn so far, apart from how it ended. */
public final class TurnReport {

    public static final int MOST_DENIED_CALLS = 100;

    /** It goes back to the CLI as an argument, and into the database. */
    private static final Pattern SESSION_ID = Pattern.compile("\\w[\\w-]{0,127}");

    private static final int LONGEST_PENDING_LINE = 16 * 1024;
    private static final int RESULT_LINES = 5;

    private final @Nullable Session resumed;
    private final Consumer<String> sessionIds;
    private final Consumer<String> lines;
    /** The tools, by the id of the call. */
    private final Map<String, String> denied = new LinkedHashMap<>();

    private final StringBuilder pendingLine = new StringBuilder();
    private @Nullable String sessionId;
    private Output answer = new Output();
    private boolean answerIsOpen;
    private @Nullable Usage counted;
    private @Nullable Usage provisional;
    private @Nullable Usage totals;

    private boolean calledTools;

    /**
     * @param sessionIds is told the session's id as soon as the CLI names it
     * @param lines takes what a person would read of the events, in whole lines with their line breaks
     */
    public TurnReport(@Nullable Session resumed, Consumer<String> sessionIds, Consumer<String> lines) {
        this.resumed = resumed;
        this.sessionIds = sessionIds;
        this.lines = lines;
    }

    /** The session as this turn leaves it, or null if the CLI never named one. */
    public @Nullable Session session() {
        if (sessionId == null) {
            return null;
        }
        return totals != null
                ? new Session(sessionId, totals, false)
                : new Session(sessionId, Usage.sum(earlierTotals(), provisional), true);
    }

    public Output answer() {
        return answer;
    }

    /** This turn's own share, with what an earlier one used and never reported, where the CLI's totals show that. */
    public @Nullable Usage usage() {
        if (totals == null) {
            return counted != null ? counted : provisional;
        }
        Usage earlier = earlierTotals();
        Usage gain = totals.since(earlier);
        if (counted == null) {
            return gain;
        }
        if (earlier != null && totals.isBelow(earlier)) {
            // A turn was killed before the CLI could add it to its totals.
            return counted;
        }
        boolean catchingUp = resumed != null && resumed.behind() && !gain.isBelow(counted);
        return catchingUp ? gain.or(counted) : counted.or(gain);
    }

    /** The tool of each call that the CLI refused. */
    public List<String> deniedTools() {
        return List.copyOf(denied.values());
    }

    public boolean calledTools() {
        return calledTools;
    }

    void nameSession(JsonNode id) {
        String named = id.asString("");
        if (!named.equals(sessionId) && SESSION_ID.matcher(named).matches()) {
            sessionId = named;
            sessionIds.accept(named);
        }
    }

    void answer(Output text) {
        answer = text;
    }

    /** Takes a piece of an answer. The first piece after a tool call starts the answer anew. */
    void continueAnswer(Output piece) {
        String text = piece.text();
        if (answerIsOpen) {
            answer.append(ByteBuffer.wrap(text.getBytes(UTF_8)));
        } else {
            answer = piece;
        }
        answerIsOpen = true;
        pendingLine.append(text);
        int whole = pendingLine.lastIndexOf("\n") + 1;
        if (whole > 0) {
            lines.accept(pendingLine.substring(0, whole));
            pendingLine.delete(0, whole);
        }
        if (pendingLine.length() > LONGEST_PENDING_LINE) {
            endLine();
        }
    }

    void callTool(String name, JsonNode input) {
        calledTools = true;
        answerIsOpen = false;
        note("> " + SafeText.line(name + " " + (input.isString() ? input.asString() : input.toString())));
    }

    void showToolResult(String text) {
        note(text.lines()
                .filter(line -> !line.isBlank())
                .limit(RESULT_LINES)
                .map(line -> "  " + SafeText.line(line))
                .collect(joining("\n")));
    }

    void deny(JsonNode callId, String tool) {
        String id = SafeText.line(callId.asString("#" + denied.size()));
        if (denied.size() < MOST_DENIED_CALLS && denied.put(id, SafeText.line(tool)) == null) {
            note("Denied: " + tool);
        }
    }

    void note(String text) {
        endLine();
        if (!text.isBlank()) {
            lines.accept(text.stripTrailing() + "\n");
        }
    }

    void endLine() {
        if (!pendingLine.isEmpty()) {
            lines.accept(pendingLine + "\n");
            pendingLine.setLength(0);
        }
    }

    /** Adds figures that belong to this turn alone. */
    void count(Usage usage) {
        counted = Usage.sum(counted, usage);
    }

    /** Adds figures that stand only if the turn is cut off before its own report. */
    void countProvisionally(Usage usage) {
        provisional = Usage.sum(provisional, usage);
    }

    /** Takes figures that run on across the session's turns. */
    void total(Usage usage) {
        totals = usage;
    }

    private @Nullable Usage earlierTotals() {
        return resumed != null && resumed.id().equals(sessionId) ? resumed.totals() : null;
    }
}
