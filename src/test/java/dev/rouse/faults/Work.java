package dev.rouse.faults;

import dev.rouse.faults.Recipients.Agent;
import dev.rouse.faults.Recipients.Answer;
import dev.rouse.faults.Recipients.Call;
import dev.rouse.faults.Recipients.Transport;
import dev.rouse.json.Json;
import dev.rouse.testing.Api;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** What a recipient does with one call. The seed and the message decide it. */
final class Work {

    private static final String FILLER = "One more line of a long reply.\n";
    private static final int SMALLEST_LARGE_BYTES = 64 << 10;
    private static final int WITHIN_LIMIT_BYTES = 900 << 10;
    private static final int PAST_LIMIT_BYTES = 2 << 20;

    final Agent agent;
    final Answer answer;
    final Duration duration;
    /** Where a transport has two ways to give an answer, whether to take the second. */
    final boolean otherWay;

    private final long began = System.nanoTime();
    private final JsonNode call;
    private final String id;
    private final int attempt;
    private final int fillerBytes;
    private final Consumer<Call> log;

    Work(JsonNode call, Agent agent, long seed, Consumer<Call> log) {
        this.call = call;
        this.agent = agent;
        this.log = log;
        id = call.at("/payload/id").asString();
        attempt = call.path("attempt").asInt();
        var luck = new SplittableRandom(seed + 997L * id.hashCode());
        answer = answerTo(luck.nextInt(1_000));
        otherWay = luck.nextBoolean();
        int usualMillis = luck.nextInt(25) == 0 ? 200 : 2;
        // A command runs long enough for faults to meet one.
        duration = Duration.ofMillis(agent.transport() == Transport.COMMAND ? 1 + luck.nextInt(1_000) : usualMillis);
        int largeOneIn = agent.transport() == Transport.COMMAND ? 10 : answer == Answer.SUCCESS ? 1_000 : 200;
        fillerBytes = luck.nextInt(largeOneIn) == 0 ? largeSize(luck) : 0;
    }

    String token() {
        return call.path("attempt_token").asString();
    }

    /** Notes the call, which must come before Rouse hears the answer. */
    Call end(Answer given) {
        // The earlier messages take no time, so that they show in their thread's order and not as further calls.
        call.path("earlier").forEach(earlier -> note(earlier, given, began - 1));
        return note(call, given, System.nanoTime());
    }

    private Call note(JsonNode message, Answer given, long endedAt) {
        var ended = new Call(
                message.path("delivery_id").asString(),
                message.at("/payload/id").asString(),
                id,
                agent,
                attempt,
                message.path("thread_key").stringValue(null),
                message.at("/payload/place").asInt(0),
                given,
                fillerBytes > 0,
                began,
                endedAt);
        log.accept(ended);
        return ended;
    }

    /** A result, an error, or half a result. */
    String text(Call ended) {
        String filler = FILLER.repeat(fillerBytes / FILLER.length());
        return switch (ended.answer()) {
            case SUCCESS -> filler + ended.receipt();
            case TRANSIENT -> "503 Service Unavailable\n" + filler;
            case PERMANENT -> "400 Bad Request\n" + filler;
            case UNFINISHED -> FILLER + filler;
        };
    }

    String failureEnvelope(Call ended) {
        return Api.json(
                "{'error': %s, 'success': false, 'retryable': %b}",
                Json.write(text(ended)), answer == Answer.TRANSIENT);
    }

    private Answer answerTo(int permille) {
        if (permille < 20) {
            return Answer.PERMANENT;
        }
        if (permille < 40 || (permille < 100 && attempt == 1)) {
            return Answer.TRANSIENT;
        }
        // A silent worker keeps its slot until its heartbeat is missed, so there are fewer of those.
        int unfinished = agent.transport().reportsByToken() ? 5 : 20;
        return permille < 100 + unfinished && attempt == 1 ? Answer.UNFINISHED : Answer.SUCCESS;
    }

    /** A report must fit in a request, and a task fails if its result is cut. */
    private int largeSize(SplittableRandom luck) {
        boolean mayBeCut = !agent.transport().reportsByToken() && !id.contains("/");
        int largest = mayBeCut ? PAST_LIMIT_BYTES : WITHIN_LIMIT_BYTES;
        return (int) Math.exp(luck.nextDouble(Math.log(SMALLEST_LARGE_BYTES), Math.log(largest)));
    }
}
