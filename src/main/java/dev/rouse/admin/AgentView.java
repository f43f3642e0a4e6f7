package dev.rouse.admin;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.agent.Agent;
import dev.rouse.agent.AgentSpec;
import dev.rouse.agent.HiddenUrls;
import dev.rouse.agent.Policies;
import dev.rouse.agent.Transport;
import dev.rouse.agent.hold.Hold;
import dev.rouse.agent.hold.Via;
import dev.rouse.agent.policy.Merge;
import dev.rouse.agent.policy.Policy;
import dev.rouse.agent.policy.PolicyOverrides;
import dev.rouse.agent.policy.Rerun;
import dev.rouse.agent.policy.Retry;
import dev.rouse.agent.policy.SendPermission;
import dev.rouse.process.Isolation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An agent as the API shows it. An agent key is shown only the name and description of another agent. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record AgentView(
        String name,
        @JsonUnwrapped @Nullable AgentSpec spec,
        @Nullable Boolean declared,
        @Nullable Effective effective,
        Hold.@Nullable Status status,
        Hold.@Nullable Status fallbackStatus,
        @Nullable String signingSecret) {

    static final String HIDDEN = HiddenUrls.HIDDEN;

    /** The policy after defaults. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Effective(
            Retry retry,
            Duration timeout,
            Rerun rerun,
            Duration ttl,
            int concurrency,
            AgentSpec.@Nullable RateLimit rateLimit,
            int outageAfter,
            int pauseAfter,
            boolean wakeOnNotice,
            @Nullable List<String> maySendTo,
            @Nullable Duration heartbeatTimeout,
            @Nullable Duration runnerHeartbeatTimeout,
            @Nullable Duration idleTimeout,
            @Nullable Merge merge,
            @Nullable Boolean isolated) {}

    static AgentView of(Agent agent, boolean declared, Policies policies, Instant now) {
        Policy policy = policies.resolve(agent, PolicyOverrides.NONE);
        Merge merge = agent.merge(Via.TRANSPORT);
        SendPermission permission = policies.sendPermission(agent);
        var effective = new Effective(
                new Retry(policy.maxAttempts(), policy.backoff()),
                policy.timeout(),
                policy.rerun(),
                policies.ttl(agent, PolicyOverrides.NONE, policy),
                agent.concurrency(),
                agent.spec().rateLimit(),
                agent.thresholds().outageAfter(),
                agent.thresholds().pauseAfter(),
                agent.wakesOnNotice(),
                permission.coversEveryone() ? null : permission.patterns(),
                agent.heartbeatTimeout(Via.TRANSPORT),
                agent.pulls() ? agent.runnerHeartbeatTimeout() : null,
                agent.idleTimeout(Via.TRANSPORT),
                merge == null ? null : merge.withDefaults(),
                (declared && agent.runsCommand()) ? isIsolated(agent) : null);
        return new AgentView(
                agent.name(),
                agent.spec().mapSecrets(value -> HIDDEN),
                declared,
                effective,
                agent.hold().status(now),
                agent.hasFallback() ? agent.hold().fallback().status(now) : null,
                null);
    }

    private static boolean isIsolated(Agent agent) {
        return agent.spec().transports().stream()
                        .noneMatch(each -> each instanceof Transport.Command command && !command.asksForIsolation())
                && Isolation.obstacle().isEmpty();
    }

    static AgentView brief(Agent agent) {
        return new AgentView(agent.name(), agent.spec().descriptionOnly(), null, null, null, null, null);
    }

    /** For the agent's own key, which must not see a secret that the admin put in a URL or an argv. */
    AgentView withoutSpec() {
        return new AgentView(
                name, spec == null ? null : spec.descriptionOnly(), declared, effective, status, fallbackStatus, null);
    }

    AgentView withSecret(String secret) {
        return new AgentView(name, spec, declared, effective, status, fallbackStatus, secret);
    }
}
