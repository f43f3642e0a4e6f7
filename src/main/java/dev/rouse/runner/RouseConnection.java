package dev.rouse.runner;

import static java.util.Objects.requireNonNull;

import dev.rouse.client.ClientFailure;
import dev.rouse.client.Query;
import dev.rouse.client.RouseClient;
import dev.rouse.json.EnumNames;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.pull.RunnerKind;
import dev.rouse.runner.api.RunProgress;
import dev.rouse.transport.Call;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The runner's calls to Rouse. It says when Rouse goes out of reach and when it is back, and not at every try. */
final class RouseConnection {

    private static final long PAUSE_MILLIS = 1_000;
    // No proxy has a limit below this many characters.
    private static final int SURELY_SMALL = 4_096;
    private static final int ROUNDS = 4;
    // In a row, so that a balancer with a dead node among its turns is not taken for a limit.
    private static final int TRIES_PER_ROUND = 2;

    private final RouseClient rouse;
    private final Consumer<String> log;
    private final AtomicBoolean unreachable = new AtomicBoolean();
    private volatile String url;

    RouseConnection(RouseClient rouse, Consumer<String> log) {
        this.rouse = rouse;
        this.log = log;
        this.url = rouse.endpoint().url();
    }

    /** Where Rouse last was. */
    String url() {
        return url;
    }

    /** Empty if there was nothing to do for a while. */
    Optional<RawJson> claim(String agent, RunnerKind kind) {
        String call = post(
                rouse,
                Query.path("agents", agent, "claim")
                        .with("runner", EnumNames.of(kind))
                        .waiting(),
                "");
        return call.isEmpty() ? Optional.empty() : Optional.of(new RawJson(call));
    }

    /**
     * Throws {@link TooLarge} if the report will not get through at this size. A proxy may drop a large body without saying
     * why, and only a small report that gets through tells that from an outage. That one is also the heartbeat.
     */
    <T> T report(Call call, String step, Object body, Class<T> answer) {
        String json = Json.write(body);
        for (int tries = 1; ; tries++) {
            try {
                return Json.read(post(call, step, json), answer);
            } catch (Unreachable e) {
                if (json.length() <= SURELY_SMALL
                        || e.byRouse
                        || (tries % TRIES_PER_ROUND == 0 && !takesEmptyReport(call))) {
                    throw e;
                }
                if (tries == ROUNDS * TRIES_PER_ROUND) {
                    throw new TooLarge("it keeps failing while small reports get through");
                }
            }
        }
    }

    private boolean takesEmptyReport(Call call) {
        try {
            post(call, "progress", Json.write(new RunProgress(List.of(), null)));
            return true;
        } catch (ClientFailure.Refused answered) {
            return true;
        } catch (Unreachable e) {
            return false;
        }
    }

    void log(Call call, String news) {
        log.accept(call.deliveryId() + " " + news);
    }

    /** Tries for as long as it takes. */
    <T> T deliver(Call call, String step, Object body, Class<T> answer) throws InterruptedException {
        while (true) {
            try {
                return report(call, step, body, answer);
            } catch (Unreachable e) {
                pause();
            }
        }
    }

    static void pause() throws InterruptedException {
        Thread.sleep(PAUSE_MILLIS);
    }

    private String post(Call call, String step, String json) {
        Query path = Query.path("deliveries", call.deliveryId().toString(), "run", step);
        try {
            return post(rouse.withKey(requireNonNull(call.attemptToken())), path, json);
        } catch (ClientFailure.Refused e) {
            if (e.isTooLarge()) {
                throw new TooLarge("HTTP 413");
            }
            // The runner sent valid JSON, so a proxy must have cut it short.
            throw e.code().equals("malformed_json") ? new TooLarge("only a part of it arrives") : e;
        }
    }

    /** Only Rouse's own refusal is final, and that of a body's size. A proxy may answer anything else while Rouse restarts. */
    private String post(RouseClient client, Query path, String body) {
        try {
            url = client.endpoint().url();
            String answer = client.postText(path, body);
            if (unreachable.compareAndSet(true, false)) {
                log.accept("Rouse answers again");
            }
            return answer;
        } catch (ClientFailure e) {
            if (e instanceof ClientFailure.Refused refused
                    && (refused.isTooLarge() || (!refused.code().isEmpty() && refused.status() < 500))) {
                throw e;
            }
            if (unreachable.compareAndSet(false, true)) {
                log.accept(e.getMessage() + ". Trying until it answers");
            }
            throw new Unreachable(!e.code().isEmpty());
        }
    }

    static final class Unreachable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        /** Whether Rouse itself said that it cannot take the request now. */
        private final boolean byRouse;

        Unreachable(boolean byRouse) {
            this.byRouse = byRouse;
        }
    }

    static final class TooLarge extends ClientFailure {
        private static final long serialVersionUID = 1L;

        TooLarge(String evidence) {
            super("has a report that is too large for the way to Rouse (" + evidence + ")");
        }
    }
}
