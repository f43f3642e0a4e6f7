package dev.rouse.agent;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.access.Caller;
import dev.rouse.agent.hold.AgentHold;
import dev.rouse.agent.hold.Hold;
import dev.rouse.agent.hold.Thresholds;
import dev.rouse.agent.hold.Via;
import dev.rouse.agent.policy.Merge;
import dev.rouse.failure.classifier.Rules;
import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An agent as it stood at one revision. */
public record Agent(
        int id,
        String name,
        long revision,
        AgentSpec spec,
        Rules rules,
        AgentHold hold,
        SigningSecrets secrets,
        boolean deleted) {

    public static final int SYSTEM_ID = 0;
    public static final String SYSTEM = "system";

    private static final Pattern NAME = Pattern.compile("[a-z0-9._-]{1,64}");
    private static final Duration HEARTBEAT_TIMEOUT = Duration.ofMinutes(2);
    // A runner's machine may be off the network for minutes while its command goes on.
    private static final Duration RUNNER_HEARTBEAT_TIMEOUT = Duration.ofMinutes(10);

    /** The name as it is stored. */
    public static String normalize(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    static boolean isName(String normalized) {
        // No URL can hold "." or ".." as a path segment.
        return NAME.matcher(normalized).matches() && !normalized.equals(".") && !normalized.equals("..");
    }

    /** The stored form of a name that a user gives to an agent. */
    public static String newName(String typed) {
        String name = normalize(typed);
        if (!isName(name)) {
            throw Problem.invalid("name", Texts.quote(typed) + " must be 1 to 64 of a-z 0-9 . _ -");
        }
        if (name.equals(SYSTEM) || name.equals(Caller.ADMIN.name())) {
            throw Problem.invalid("name", Texts.quote(name) + " is reserved; choose another");
        }
        return name;
    }

    public boolean hasTransport() {
        return spec.transport() != null && !deleted;
    }

    public boolean pulls() {
        return spec.transport() instanceof Transport.Pull;
    }

    /** Whether the order in which its deliveries start decides how long each waits, even if they are quick. */
    public boolean takesTurns() {
        return concurrency() == 1 || spec.rateLimit() != null;
    }

    public boolean hasFallback() {
        return spec.fallback() != null;
    }

    public @Nullable Transport transport(Via via) {
        return spec.transport(via);
    }

    /** By either transport. */
    public boolean runsCommand() {
        return spec.transport() instanceof Transport.Command || spec.fallback() instanceof Transport.Command;
    }

    /** The hold that keeps its deliveries waiting. That of the first transport does not, while a fallback can take them. */
    public Hold.State blockedBy(Instant now) {
        return hasFallback() && hold.admitsFallback(now)
                ? Hold.State.ACTIVE
                : hold.status(now).state();
    }

    /** Null where messages go one by one. Only a coding CLI is known to read the earlier ones of a call. */
    public @Nullable Merge merge(Via via) {
        boolean byCli = transport(via) instanceof Transport.Command command && command.cli() != null;
        return spec.merge() == null && byCli ? Merge.USUAL : spec.merge();
    }

    public int concurrency() {
        return requireNonNullElse(spec.concurrency(), runsCommand() ? 1 : 16);
    }

    public Thresholds thresholds() {
        return new Thresholds(requireNonNullElse(spec.outageAfter(), 5), requireNonNullElse(spec.pauseAfter(), 3));
    }

    public boolean wakesOnNotice() {
        return Boolean.TRUE.equals(spec.wakeOnNotice());
    }

    /** How long an attempt may stay silent, or null where attempts do not report by token. */
    public @Nullable Duration heartbeatTimeout(Via via) {
        Duration own = requireNonNullElse(spec.heartbeatTimeout(), HEARTBEAT_TIMEOUT);
        if (transport(via) instanceof Transport.Pull pull) {
            return requireNonNullElse(pull.heartbeatTimeout(), own);
        }
        return transport(via) instanceof Transport.Http http && http.reportsLater()
                ? requireNonNullElse(http.heartbeatTimeout(), own)
                : null;
    }

    /** How long an attempt that a runner has begun may stay silent. */
    public Duration runnerHeartbeatTimeout() {
        Duration stated = spec.transport() instanceof Transport.Pull pull ? pull.heartbeatTimeout() : null;
        return requireNonNullElse(stated, requireNonNullElse(spec.heartbeatTimeout(), RUNNER_HEARTBEAT_TIMEOUT));
    }

    public @Nullable Duration idleTimeout(Via via) {
        return transport(via) instanceof Transport.Command command && command.idleTimeout() != null
                ? command.idleTimeout()
                : spec.idleTimeout();
    }
}
