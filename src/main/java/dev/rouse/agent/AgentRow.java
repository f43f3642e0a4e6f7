package dev.rouse.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rouse.agent.hold.AgentHold;
import dev.rouse.database.Rows;
import dev.rouse.json.Checks;
import dev.rouse.json.Json;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

@Entity
@SuppressWarnings("UnusedVariable") // Queries read the fields that no method does.
@Table(name = "agent")
class AgentRow {

    // In place of a spec that this node cannot read: new triggers are still queued, with the safest rerun policy.
    private static final String PLACEHOLDER_SPEC = "{\"transport\": {\"type\": \"pull\"}, \"rerun\": \"never\"}";
    private static final AgentHold UNREADABLE = AgentHold.NONE.paused(
            "A newer version of Rouse stored this agent, and this node cannot read it. Upgrade the node");

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private @Nullable Integer id;

    private String name;
    private String spec;
    private long revision;
    private @Nullable String hold;
    private @Nullable Instant throttledUntil;
    private String signingSecret;
    private @Nullable String previousSecret;
    private @Nullable Instant previousSecretUntil;
    private Instant createdAt;
    private @Nullable Instant deletedAt;

    protected AgentRow() {}

    AgentRow(String name, String spec, String signingSecret, Instant now) {
        this.name = name;
        this.spec = spec;
        this.signingSecret = signingSecret;
        this.createdAt = now;
    }

    AgentRow(ResultSet row) throws SQLException {
        this(
                row.getString("name"),
                row.getString("spec"),
                row.getString("signing_secret"),
                Rows.time(row, "created_at"));
        id = row.getInt("id");
        revision = row.getLong("revision");
        hold = row.getString("hold");
        previousSecret = row.getString("previous_secret");
        previousSecretUntil = Rows.timeIfPresent(row, "previous_secret_until");
        deletedAt = Rows.timeIfPresent(row, "deleted_at");
    }

    int id() {
        return requireNonNull(id);
    }

    int specBytes() {
        return spec.getBytes(UTF_8).length;
    }

    long revision() {
        return revision;
    }

    AgentHold hold() {
        return AgentHold.ofStored(hold);
    }

    /** An agent that this node cannot read is paused on this node only, so it affects no other agent. */
    Agent toAgent() {
        try {
            return toAgent(spec, hold());
        } catch (JacksonException e) {
            return toAgent(PLACEHOLDER_SPEC, UNREADABLE);
        }
    }

    private Agent toAgent(String specJson, AgentHold held) {
        AgentSpec stated = Json.readWithoutFallbacks(specJson, AgentSpec.class);
        for (Transport transport : stated.transports()) {
            if (transport instanceof Transport.Http http) {
                http.registerSecrets();
            }
        }
        var secrets = new SigningSecrets(signingSecret, previousSecret, previousSecretUntil);
        return new Agent(
                id(), name, revision, stated, AgentSpec.compile(stated.rules()), held, secrets, deletedAt != null);
    }

    void replace(AgentSpec newSpec) {
        spec = Json.write(newSpec);
        revise();
    }

    void hold(AgentHold newHold) {
        if (!newHold.holdsLike(hold())) {
            revise();
        }
        hold = newHold.equals(AgentHold.NONE) ? null : Json.write(newHold);
        throttledUntil = newHold.throttledUntil();
    }

    /** Repeating it with the same secret keeps both secrets. */
    void rotateSecret(String secret, Instant now) {
        if (!secret.equals(signingSecret) && !secret.equals(previousSecret)) {
            previousSecret = signingSecret;
            previousSecretUntil = now.plus(Checks.DAY);
            signingSecret = secret;
        }
        revise();
    }

    void delete(Instant now) {
        deletedAt = now;
        hold(AgentHold.NONE);
        // Header values are secrets that nothing needs any more.
        replace(Json.read("{}", AgentSpec.class));
    }

    // Random, so that a revision read in a transaction that rolled back never matches a later one.
    private void revise() {
        revision = ThreadLocalRandom.current().nextLong();
    }
}
