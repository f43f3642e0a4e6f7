package dev.rouse.command;

import dev.rouse.codingcli.Turn;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The variables that tell a command of its call, and how to reach Rouse. */
final class CallEnvironment {

    private static final Pattern PROXY = Pattern.compile("(?i)(https?|all)_proxy");
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127\\.[\\d.]+|\\[[0:]+1]");

    private CallEnvironment() {}

    static Map<String, String> of(Map<String, String> base, CallFields call) {
        Map<String, String> environment = new HashMap<>(base);
        environment.put("ROUSE_DELIVERY_ID", call.text("delivery_id"));
        environment.put("ROUSE_IDEMPOTENCY_KEY", call.text("idempotency_key"));
        environment.put("ROUSE_ATTEMPT", call.text("attempt"));
        environment.put("ROUSE_FROM", call.text("from"));
        environment.put("ROUSE_THREAD_KEY", call.text("thread_key"));
        return environment;
    }

    /** A CLI would send its MCP calls, and the key with them, to a proxy that cannot reach this machine's loopback. */
    static void bypassProxy(Map<String, String> environment) {
        String host =
                URI.create(environment.getOrDefault(Turn.URL_VARIABLE, "")).getHost();
        if (host == null
                || !LOOPBACK.matcher(host).matches()
                || environment.keySet().stream().noneMatch(PROXY.asMatchPredicate())) {
            return;
        }
        String stated = environment.getOrDefault("no_proxy", environment.getOrDefault("NO_PROXY", ""));
        for (String name : List.of("no_proxy", "NO_PROXY")) {
            String own = environment.getOrDefault(name, stated);
            environment.put(name, own.isBlank() ? host : own.equals("*") ? own : own + "," + host);
        }
    }
}
