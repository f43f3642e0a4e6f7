package dev.rouse.bench.load;

import dev.rouse.bench.wire.HttpMessage;
import java.util.Base64;
import java.util.Random;

/** Writes a load's requests. Each payload carries its trigger's number and the time it was sent. */
final class Requests {
    static final String NUMBER = "\"bench_number\":";
    static final String SENT_AT = "\"bench_sent_at\":";

    /** About what a payload holds besides its filler. */
    private static final int MARK_BYTES = 64;

    private final Load load;
    private final String prefix;
    private final String key;
    private final String filler;
    private final GitHubHook hook;

    /** {@code prefix} starts the names of this load's agents, threads and source ids. */
    Requests(Load load, String prefix, String key) {
        this.load = load;
        this.prefix = prefix;
        this.key = key;
        this.hook = new GitHubHook(prefix);
        // Random, or PostgreSQL would compress a large payload to nothing.
        var noise = new byte[(load.payloadBytes - MARK_BYTES) * 3 / 4];
        new Random(1).nextBytes(noise);
        filler = Base64.getUrlEncoder().withoutPadding().encodeToString(noise);
    }

    String startingAt(int firstTrigger) {
        var json = new StringBuilder(load.batch * (load.payloadBytes + 256));
        if (load.batch == 1) {
            appendTrigger(json, firstTrigger);
            return load.throughHook
                    ? hook.request(firstTrigger, json.toString())
                    : HttpMessage.request("POST /api/v1/triggers", key, json.toString());
        }
        for (int i = 0; i < load.batch; i++) {
            appendTrigger(json.append(i == 0 ? "{\"triggers\":[" : ","), firstTrigger + i);
        }
        return HttpMessage.request("POST /api/v1/triggers/batch", key, json + "]}");
    }

    private void appendTrigger(StringBuilder json, int number) {
        for (int i = 0; i < load.recipients; i++) {
            json.append(i == 0 ? "{\"to\":[\"" : "\",\"").append(prefix);
            json.append(load.agentOf(number * load.recipients + i));
        }
        json.append("\"],");
        if (load.sourceIds) {
            // Scattered over the index, as senders' own ids are.
            json.append("\"source_id\":\"").append(prefix).append(Integer.reverse(number));
            json.append("\",");
        }
        if (load.threads > 0) {
            json.append("\"thread_key\":\"").append(prefix).append(number % load.threads);
            json.append("\",");
        }
        json.append("\"payload\":{").append(NUMBER).append(number);
        json.append(',').append(SENT_AT).append(Time.now());
        json.append(",\"text\":\"").append(filler).append("\"}}");
    }
}
