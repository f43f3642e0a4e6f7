package dev.rouse.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Makes, hashes, signs and compares secrets. */
public final class Secrets {

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final String HMAC = "HmacSHA256";
    private static final ThreadLocal<Mac> MACS = ThreadLocal.withInitial(() -> available(() -> Mac.getInstance(HMAC)));
    private static final ThreadLocal<MessageDigest> DIGESTS =
            ThreadLocal.withInitial(() -> available(() -> MessageDigest.getInstance("SHA-256")));

    private interface Algorithm<T> {
        T get() throws GeneralSecurityException;
    }

    private Secrets() {}

    public static byte[] random() {
        byte[] bytes = new byte[32];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    public static String newKey(String prefix) {
        return prefix + urlSafe(random());
    }

    /** Keys are long and random, so a fast hash is enough. */
    public static String hash(String secret) {
        return urlSafe(DIGESTS.get().digest(secret.getBytes(UTF_8)));
    }

    public static byte[] hmac(byte[] key, byte[]... parts) {
        return available(() -> {
            Mac mac = MACS.get();
            mac.init(new SecretKeySpec(key, HMAC));
            for (byte[] part : parts) {
                mac.update(part);
            }
            return mac.doFinal();
        });
    }

    /** Takes the same time wherever the two differ. */
    public static boolean same(String presented, String expected) {
        return MessageDigest.isEqual(presented.getBytes(UTF_8), expected.getBytes(UTF_8));
    }

    public static String urlSafe(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private static <T> T available(Algorithm<T> algorithm) {
        try {
            return algorithm.get();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
