package dev.rouse.bench.load;

import dev.rouse.bench.wire.HttpMessage;
import java.util.Random;

/** Writes a load's requests. Each payload carries its trigger's number and the time it was sent. */
final class Requests {
    static final String NUMBER = "\"bench_number\":";
    static final String SENT_AT = "\"bench_sent_at\":";

    /** About what a payload holds besides its filler. */
    private static final int MARK_BYTES = 64;

    /** Random, or PostgreSQL would compress a large payload to nothing. Each payload takes a stretch of its own. */
    private static final String LETTERS = new Random(1)
            .ints('A', 'z' + 1)
            .filter(Character::isLetter)
            .limit(1 << 22)
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            .toString();

    private final Load load;
    private final String prefix;
    private final String key;
    private final GitHubHook hook;
    private final Random random = new Random(1);

    /** {@code prefix} starts the names of this load's agents, threads and source ids. */
    Requests(Load load, String prefix, String key) {
        this.load = load;
        this.prefix = prefix;
        this.key = key;
        this.hook = new GitHubHook(prefix);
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
        json.append(",\"text\":\"").append(filler()).append("\"}}");
    }

    private String filler() {
        int length = load.payloadBytes - MARK_BYTES;
        int start = random.nextInt(LETTERS.length() - length);
        return LETTERS.substring(start, start + length);
    }
}
