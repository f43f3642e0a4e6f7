package dev.rouse.agent.policy;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rouse.json.Checks;
import dev.rouse.json.Durations;
import dev.rouse.problem.Problem;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What an agent may spend within any stretch of {@code per}.
 *
 * @param tokens input and output together
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Budget(@Nullable BigDecimal usd, @Nullable Long tokens, Duration per) {

    private static final BigDecimal LEAST_USD = new BigDecimal("0.000001");
    private static final BigDecimal MOST_USD = new BigDecimal("1000000000");

    public Budget {
        if ((usd == null) == (tokens == null)) {
            throw Problem.invalid("needs exactly one of usd and tokens, as in {tokens: 5000000, per: 24h}");
        }
        if (usd != null && (usd.compareTo(LEAST_USD) < 0 || usd.compareTo(MOST_USD) > 0)) {
            throw Problem.invalid("usd", "must be from %s to %s".formatted(LEAST_USD, MOST_USD));
        }
        if (tokens != null && tokens <= 0) {
            throw Problem.invalid("tokens", "must be more than zero");
        }
        Checks.positive("per", Checks.required("per", per), Checks.YEAR);
    }

    /** In its own unit. */
    public BigDecimal limit() {
        return usd != null ? usd : BigDecimal.valueOf(requireNonNull(tokens));
    }

    /** As in "5000000 tokens per 24h". */
    public String describe() {
        return "%s %s per %s".formatted(limit().toPlainString(), usd != null ? "USD" : "tokens", Durations.format(per));
    }
}
