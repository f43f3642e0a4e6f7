package dev.rouse.dispatch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.access.Caller;
import dev.rouse.access.Credentials;
import dev.rouse.access.Secrets;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.database.Ids;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.queue.Events;
import dev.rouse.delivery.queue.OpenDeliveries;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Tokens that name one attempt. They are signed, not stored, so any node can tell a stale one from a forged one.
 * A command's token also acts as its agent's key for as long as the command runs.
 */
@Component
public class AttemptTokens implements Credentials {

    private static final String PREFIX = "rouse_attempt_";
    private static final String REPORTS_ONLY = "r";
    private static final String AGENT_KEY = "k";
    private static final Pattern TOKEN = Pattern.compile(
            PREFIX + "(?<claims>(?<delivery>[0-9a-f-]{36})_(?<serial>\\d{1,9})_(?<role>[rk]))_(?<mac>[\\w-]+)");

    private final byte[] secret;
    private final OpenDeliveries open;
    private final Events events;
    private final RunningAttempts attempts;
    private final RemoteCommands remote;
    private final Agents agents;

    AttemptTokens(
            JdbcClient jdbc,
            OpenDeliveries open,
            Events events,
            RunningAttempts attempts,
            RemoteCommands remote,
            Agents agents) {
        this.secret = jdbc.sql("select token_secret from installation")
                .query(String.class)
                .single()
                .getBytes(UTF_8);
        this.open = open;
        this.events = events;
        this.attempts = attempts;
        this.remote = remote;
        this.agents = agents;
    }

    String forReports(OpenDelivery delivery) {
        return mint(delivery, REPORTS_ONLY);
    }

    public String forCommand(OpenDelivery delivery) {
        return mint(delivery, AGENT_KEY);
    }

    /** The attempt that a genuine token names, whether or not it still runs. */
    public Optional<Caller.AttemptId> attemptOf(String token) {
        return verify(TOKEN.matcher(token));
    }

    @Override
    public Optional<Caller> identify(String key) {
        Matcher token = TOKEN.matcher(key);
        Caller.AttemptId attempt = verify(token).orElse(null);
        if (attempt == null) {
            return Optional.empty();
        }
        Agent agent = agents.get(Ids.recipientOf(attempt.deliveryId()));
        if (token.group("role").equals(REPORTS_ONLY) || agent.deleted() || !stillRuns(attempt)) {
            return Optional.of(new Caller(Caller.Role.REPORTER, agent.id(), agent.name(), attempt));
        }
        return Optional.of(new Caller(Caller.Role.AGENT, agent.id(), agent.name(), attempt));
    }

    private boolean stillRuns(Caller.AttemptId attempt) {
        return open.isRunning(attempt)
                || ((attempts.contains(attempt) || remote.mayStillRun(attempt)) && events.succeeded(attempt));
    }

    private Optional<Caller.AttemptId> verify(Matcher token) {
        return token.matches() && Secrets.same(token.group("mac"), mac(token.group("claims")))
                ? Optional.of(new Caller.AttemptId(
                        UUID.fromString(token.group("delivery")), Integer.parseInt(token.group("serial"))))
                : Optional.empty();
    }

    private String mint(OpenDelivery delivery, String role) {
        String claims = delivery.id() + "_" + delivery.serial() + "_" + role;
        return PREFIX + claims + "_" + mac(claims);
    }

    private String mac(String claims) {
        return Secrets.urlSafe(Secrets.hmac(secret, claims.getBytes(UTF_8)));
    }
}
