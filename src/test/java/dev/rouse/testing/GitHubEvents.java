package dev.rouse.testing;

import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/** Sends webhooks as GitHub does, which has no library for that. */
public final class GitHubEvents {

    private GitHubEvents() {}

    /** Names and values by turns. */
    public static String[] headers(String secret, String event, String deliveryId, String body) {
        return new String[] {
            "X-GitHub-Event", event,
            "X-GitHub-Delivery", deliveryId,
            "X-Hub-Signature-256", "sha256=" + new HmacUtils(HmacAlgorithms.HMAC_SHA_256, secret).hmacHex(body)
        };
    }
}
