package dev.rouse.agent;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.agent.policy.Backoff;
import dev.rouse.agent.policy.Policy;
import dev.rouse.agent.policy.PolicyOverrides;
import dev.rouse.agent.policy.Rerun;
import dev.rouse.agent.policy.Retry;
import dev.rouse.agent.policy.SendPermission;
import dev.rouse.json.JsonErrors;
import dev.rouse.settings.Settings;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Resolves policy field by field: the agent's, else the trigger's, else the default. Of two caps the lower wins. */
@Component
public class Policies {

    private static final int ATTEMPTS = 3;
    private static final Backoff BACKOFF = new Backoff.Steps(List.of(Duration.ofMinutes(2), Duration.ofMinutes(10)));
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration LONG_WORK_TIMEOUT = Duration.ofMinutes(30);

    record Defaults(
            @Nullable Retry retry,
            @Nullable Duration timeout,
            @Nullable Rerun rerun,
            @Nullable Duration ttl,
            @Nullable List<String> maySendTo) {
        Defaults {
            maySendTo = SendPermission.normalize(maySendTo);
        }
    }

    private final PolicyOverrides defaults;
    private final @Nullable List<String> defaultMaySendTo;

    public Policies(Settings settings) {
        Defaults stated = settings.check("defaults", () -> JsonErrors.read(settings.defaults(), Defaults.class));
        defaults = settings.check(
                "defaults", () -> new PolicyOverrides(stated.retry(), stated.timeout(), stated.rerun(), stated.ttl()));
        defaultMaySendTo = stated.maySendTo();
    }

    public SendPermission sendPermission(Agent agent) {
        return new SendPermission(
                first(agent.spec().maySendTo(), defaultMaySendTo, SendPermission.EVERYONE.patterns()));
    }

    public Policy resolve(Agent agent, PolicyOverrides trigger) {
        PolicyOverrides own = agent.spec().overrides();
        Transport transport = agent.spec().transport();
        Transport fallback = agent.spec().fallback();
        // Both transports share the policy, so its defaults must be safe for either.
        boolean plainRequest = isPlainRequest(transport) && (fallback == null || isPlainRequest(fallback));
        return new Policy(
                first(lower(own.maxAttempts(), trigger.maxAttempts()), defaults.maxAttempts(), ATTEMPTS),
                first(own.backoff() != null ? own.backoff() : trigger.backoff(), defaults.backoff(), BACKOFF),
                first(
                        lower(own.timeout(), trigger.timeout()),
                        defaults.timeout(),
                        plainRequest ? REQUEST_TIMEOUT : LONG_WORK_TIMEOUT),
                first(
                        own.rerun(),
                        defaults.rerun(),
                        transport instanceof Transport.Http && !agent.runsCommand()
                                ? Rerun.ALWAYS
                                : Rerun.AFTER_FAILURE));
    }

    public Duration ttl(Agent agent, PolicyOverrides trigger, Policy policy) {
        return first(lower(agent.spec().ttl(), trigger.ttl()), defaults.ttl(), policy.defaultTtl());
    }

    private static boolean isPlainRequest(@Nullable Transport transport) {
        return transport instanceof Transport.Http http && !http.reportsLater();
    }

    private static <T> T first(@Nullable T stated, @Nullable T configured, T builtIn) {
        return stated != null ? stated : requireNonNullElse(configured, builtIn);
    }

    private static <T extends Comparable<T>> @Nullable T lower(@Nullable T one, @Nullable T other) {
        return one == null || (other != null && other.compareTo(one) < 0) ? other : one;
    }
}
