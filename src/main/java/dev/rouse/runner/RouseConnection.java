package dev.rouse.runner;

import static java.util.Objects.requireNonNull;

import dev.rouse.client.ClientFailure;
import dev.rouse.client.Query;
import dev.rouse.client.RouseClient;
import dev.rouse.json.EnumNames;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.pull.RunnerKind;
import dev.rouse.transport.Call;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The runner's calls to Rouse. It says when Rouse goes out of reach and when it is back, and not at every try. */
final class RouseConnection {

    private static final long PAUSE_MILLIS = 1_000;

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

    <T> T report(Call call, String step, Object body, Class<T> answer) {
        Query path = Query.path("deliveries", call.deliveryId().toString(), "run", step);
        return Json.read(post(rouse.withKey(requireNonNull(call.attemptToken())), path, Json.write(body)), answer);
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
            throw new Unreachable();
        }
    }

    static final class Unreachable extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}
