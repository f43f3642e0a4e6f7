package dev.rouse.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.bench.wire.HttpMessage;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A hook that makes the trigger that a request's body describes, and the signed requests to it. */
final class GitHubHook {

    private static final String SECRET = "bench-hook-secret";

    private final String name;
    private final Mac mac;

    GitHubHook(String name) {
        this.name = name;
        try {
            mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), mac.getAlgorithm()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    void open(Api admin) {
        admin.put("/hooks/" + name, """
                {"verify": "github", "secret": "%s", "when": {"ref": "${headers['x-github-event']}", "equals": "push"},
                 "trigger": {"to": "${body.to}", "payload": "${body.payload}"}}
                """.formatted(SECRET));
    }

    String request(int number, String json) {
        // The ids are scattered over the index, as GitHub's are.
        String headers = "X-GitHub-Event: push\r\nX-GitHub-Delivery: " + name + Integer.reverse(number)
                + "\r\nX-Hub-Signature-256: sha256=" + HexFormat.of().formatHex(mac.doFinal(json.getBytes(UTF_8)));
        return HttpMessage.requestWith("POST /hooks/" + name, headers, json);
    }
}
