package dev.rouse.hook;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rouse.agent.AgentSpec;
import dev.rouse.agent.HiddenUrls;
import dev.rouse.json.Checks;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.source.SourceSpec;
import dev.rouse.template.When;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A hook as the admin states it, with the defaults filled in. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record HookSpec(
        Verify verify,
        String secret,
        @Nullable When when,
        AgentSpec.@Nullable RateLimit rateLimit,
        @Nullable String from,
        @Nullable RawJson trigger,
        @Nullable RawJson workflow)
        implements SourceSpec {

    public enum Verify {
        GITHUB,
        STRIPE,
        SLACK,
        STANDARD,
        TOKEN;

        Provider provider(String secret) {
            return switch (this) {
                case GITHUB -> new GitHub(secret);
                case STRIPE -> new Stripe(secret);
                case SLACK -> new Slack(secret);
                case STANDARD -> new StandardWebhooks(secret);
                case TOKEN -> new BearerToken(secret);
            };
        }
    }

    // High, because GitHub does not send a refused event again.
    private static final AgentSpec.RateLimit USUAL_RATE = new AgentSpec.RateLimit(30_000, Duration.ofSeconds(1));

    public HookSpec {
        Checks.required("verify", verify);
        Checks.length("secret", Checks.required("secret", secret), 1_000);
        if (secret.isBlank()) {
            throw Problem.invalid("secret", "must not be empty");
        }
        // A secret that was read from a file often ends in a line break.
        secret = secret.strip();
        rateLimit = requireNonNullElse(rateLimit, USUAL_RATE);
        from = SourceSpec.orAdmin(from);
    }

    HookSpec withSecretHidden() {
        return new HookSpec(verify, HiddenUrls.HIDDEN, when, rateLimit, from, trigger, workflow);
    }

    @Override
    public String toString() {
        return "HookSpec[hidden]";
    }
}
