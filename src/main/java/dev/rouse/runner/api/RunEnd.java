package dev.rouse.runner.api;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.codingcli.Session;
import dev.rouse.codingcli.Usage;
import dev.rouse.failure.Failure;
import dev.rouse.failure.SafeText;
import dev.rouse.failure.Verdict;
import dev.rouse.json.Checks;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.transport.CommandOutcome;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * @param failure null for a success
 * @param resultJson as text, so that a result may be nested as deeply as any
 */
public record RunEnd(
        @Nullable Verdict failure,
        @Nullable String resultJson,
        @Nullable Boolean resultTruncated,
        @Nullable Usage usage,
        @Nullable Turn turn) {

    private static final int SHORTEST_CUT = 256;
    private static final Duration LONGEST_WAIT = Duration.ofDays(3_653);
    private static final BigDecimal MOST_USD = BigDecimal.valueOf(1_000_000_000);

    /** What became of a CLI's session. */
    public record Turn(Session session, List<String> deniedTools, Boolean succeeded) {
        public Turn {
            Checks.label(
                    "session.id",
                    Checks.required(
                            "session.id", Checks.required("session", session).id()));
            Checks.noNulls("denied_tools", Checks.required("denied_tools", deniedTools));
            Checks.required("succeeded", succeeded);
            deniedTools = deniedTools.stream().limit(1_000).map(SafeText::line).toList();
            check("session.totals", session.totals());
        }
    }

    public RunEnd {
        if (failure != null) {
            Checks.required("failure.progress", failure.progress());
            Failure error = Checks.required("failure.failure", failure.failure());
            Checks.required("failure.failure.category", error.category());
            Checks.length("failure.failure.rule", Checks.required("failure.failure.rule", error.rule()), 2_000);
            Checks.atMost("failure.stated_wait", failure.statedWait(), LONGEST_WAIT);
        }
        check("usage", usage);
    }

    public static RunEnd of(CommandOutcome outcome, @Nullable Usage usage, @Nullable Turn turn) {
        return new RunEnd(outcome.failure(), RawJson.textOf(outcome.result()), outcome.truncated(), usage, turn);
    }

    /** The end of the result, which has a program's answer, as a truncated string. Of a short one nothing is left. */
    public RunEnd withHalfTheResult() {
        String text = resultJson == null ? "" : new RawJson(resultJson).plainText();
        int characters = text.codePointCount(0, text.length());
        String half = characters < SHORTEST_CUT
                ? null
                : RawJson.of(text.substring(text.offsetByCodePoints(0, characters / 2)))
                        .text();
        return new RunEnd(failure, half, true, usage, turn);
    }

    CommandOutcome outcome() {
        try {
            RawJson result = resultJson == null ? null : Json.MAPPER.readValue(resultJson, RawJson.class);
            return new CommandOutcome(failure, result, Boolean.TRUE.equals(resultTruncated));
        } catch (JacksonException e) {
            throw Problem.invalid("result_json", "is not JSON: " + e.getOriginalMessage());
        }
    }

    /** A negative figure would refill a budget. */
    private static void check(String field, @Nullable Usage usage) {
        if (usage == null) {
            return;
        }
        BigDecimal cost = requireNonNullElse(usage.costUsd(), BigDecimal.ZERO);
        if (requireNonNullElse(usage.inputTokens(), 0L) < 0
                || requireNonNullElse(usage.outputTokens(), 0L) < 0
                || cost.signum() < 0
                || cost.scale() > 20
                || cost.compareTo(MOST_USD) > 0) {
            throw Problem.invalid(field, "has a figure that is negative or beyond every limit");
        }
    }
}
