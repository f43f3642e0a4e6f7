package dev.rouse.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A self-signed certificate for 127.0.0.1 and recipient.test. */
public record TestCertificate(Path store, SSLContext serverContext) {

    private static final String PASSWORD = "password";

    private static TestCertificate shared;

    public static synchronized TestCertificate shared() throws Exception {
        if (shared == null) {
            shared = create();
        }
        return shared;
    }

    /** Arguments that make a JVM trust it. */
    public List<String> trustArguments() {
        return List.of("-Djavax.net.ssl.trustStore=" + store, "-Djavax.net.ssl.trustStorePassword=" + PASSWORD);
    }

    /** The key and the certificate in one file, as other servers read them. */
    public Path pem() throws Exception {
        KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        String alias = keys.aliases().nextElement();
        return Files.writeString(
                store.resolveSibling("recipient.pem"),
                block("PRIVATE KEY", keys.getKey(alias, PASSWORD.toCharArray()).getEncoded())
                        + block("CERTIFICATE", keys.getCertificate(alias).getEncoded()));
    }

    private static String block(String label, byte[] bytes) {
        return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes));
    }

    private static TestCertificate create() throws Exception {
        Path store = Scratch.folder().resolve("recipient.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=localhost",
                        "-ext",
                        "san=ip:127.0.0.1,dns:recipient.test",
                        "-storepass",
                        PASSWORD,
                        "-keystore",
                        store.toString())
                .start();
        assertThat(keytool.waitFor()).isZero();
        var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        var tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        return new TestCertificate(store, tls);
    }
}
