package dev.rouse.agent;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rouse.agent.hold.Via;
import dev.rouse.agent.policy.Budget;
import dev.rouse.agent.policy.Merge;
import dev.rouse.agent.policy.PolicyOverrides;
import dev.rouse.agent.policy.Rerun;
import dev.rouse.agent.policy.Retry;
import dev.rouse.agent.policy.SendPermission;
import dev.rouse.agent.policy.Topics;
import dev.rouse.failure.classifier.Rule;
import dev.rouse.failure.classifier.Rules;
import dev.rouse.json.Checks;
import dev.rouse.json.Json;
import dev.rouse.problem.Problem;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An agent as the API or rouse.yaml states it. Every field is optional. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record AgentSpec(
        @Nullable String description,
        @Nullable Transport transport,
        @Nullable Transport fallback,
        @Nullable Retry retry,
        @Nullable Duration timeout,
        @Nullable Duration idleTimeout,
        @Nullable Duration heartbeatTimeout,
        @Nullable Duration ttl,
        @Nullable Rerun rerun,
        @Nullable Integer concurrency,
        @Nullable RateLimit rateLimit,
        @Nullable Integer outageAfter,
        @Nullable Integer pauseAfter,
        @Nullable Boolean wakeOnNotice,
        @Nullable List<String> maySendTo,
        @Nullable List<String> subscribes,
        @Nullable Merge merge,
        @Nullable Budget budget,
        @Nullable List<Rule> rules) {

    /** At most {@code count} attempts start within any stretch of {@code per}. */
    public record RateLimit(Integer count, Duration per) {
        public RateLimit {
            Checks.between("count", Checks.required("count", count), 1, 100_000);
            Checks.positive("per", Checks.required("per", per), Checks.YEAR);
        }
    }

    private static final int MAX_DESCRIPTION = 1_000;

    public AgentSpec {
        Checks.length("description", description, MAX_DESCRIPTION);
        Checks.positive("timeout", timeout, Checks.DAY);
        Checks.positive("idle_timeout", idleTimeout, Checks.DAY);
        Checks.positive("heartbeat_timeout", heartbeatTimeout, Checks.DAY);
        Checks.positive("ttl", ttl, Checks.YEAR);
        Checks.between("concurrency", concurrency, 1, 10_000);
        Checks.between("outage_after", outageAfter, 0, 1_000_000);
        Checks.between("pause_after", pauseAfter, 0, 1_000_000);
        Checks.noNulls("rules", rules);
        if (fallback != null && !(isPushed(transport) && isPushed(fallback))) {
            throw Problem.invalid(
                    "fallback", "must be an http or command transport, beside a transport of those kinds");
        }
        compile(rules);
        Topics.checkPatterns(subscribes);
        BudgetChecks.requireEnforceable(budget, transport, fallback);
        maySendTo = SendPermission.normalize(maySendTo);
    }

    private static boolean isPushed(@Nullable Transport transport) {
        return transport instanceof Transport.Http || transport instanceof Transport.Command;
    }

    public @Nullable Transport transport(Via via) {
        return via == Via.FALLBACK ? fallback : transport;
    }

    public List<Transport> transports() {
        return Stream.of(transport, fallback).filter(Objects::nonNull).toList();
    }

    static Rules compile(@Nullable List<Rule> rules) {
        try {
            return rules == null ? Rules.NONE : Rules.compile(rules);
        } catch (IllegalArgumentException e) {
            throw Problem.invalid(requireNonNullElse(e.getMessage(), "rules: are not valid"));
        }
    }

    PolicyOverrides overrides() {
        return new PolicyOverrides(retry, timeout, rerun, ttl);
    }

    public boolean awaitsAnswers() {
        return transport instanceof Transport.Manual;
    }

    /** What an agent key is shown. */
    public AgentSpec descriptionOnly() {
        return Json.MAPPER.convertValue(Collections.singletonMap("description", description), AgentSpec.class);
    }

    /** The same spec with its header and environment values replaced. */
    public AgentSpec mapSecrets(UnaryOperator<String> replace) {
        return mapTransports(each -> each.mapSecrets(replace));
    }

    public AgentSpec withMerge(Merge other) {
        return with(UnaryOperator.identity(), other);
    }

    AgentSpec mapTransports(UnaryOperator<Transport> replace) {
        return with(replace, merge);
    }

    private AgentSpec with(UnaryOperator<Transport> replace, @Nullable Merge otherMerge) {
        return new AgentSpec(
                description,
                transport == null ? null : replace.apply(transport),
                fallback == null ? null : replace.apply(fallback),
                retry,
                timeout,
                idleTimeout,
                heartbeatTimeout,
                ttl,
                rerun,
                concurrency,
                rateLimit,
                outageAfter,
                pauseAfter,
                wakeOnNotice,
                maySendTo,
                subscribes,
                otherMerge,
                budget,
                rules);
    }
}
