package dev.rouse.client;

import java.net.HttpURLConnection;

/** Why a subcommand cannot go on. Its message is for the user, and is shown without a stack trace. */
public class ClientFailure extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final String code;

    public ClientFailure(String message) {
        this(message, "");
    }

    private ClientFailure(String message, String code) {
        super(message);
        this.code = code;
    }

    /** Empty unless Rouse itself answered. */
    public String code() {
        return code;
    }

    /** Rouse has answered, and would answer the same again. */
    public static final class Refused extends ClientFailure {

        private static final long serialVersionUID = 1L;

        private final int status;

        Refused(int status, String code, String message) {
            super(message, code);
            this.status = status;
        }

        public int status() {
            return status;
        }

        /** Whether Rouse, or a proxy before it, takes no request of this size. */
        public boolean isTooLarge() {
            return status == HttpURLConnection.HTTP_ENTITY_TOO_LARGE;
        }
    }

    /** Rouse is down, overloaded or out of reach, which may pass. */
    public static final class Unavailable extends ClientFailure {

        private static final long serialVersionUID = 1L;

        private final boolean sent;

        Unavailable(String message, boolean sent) {
            this(message, sent, "");
        }

        Unavailable(String message, boolean sent, String code) {
            super(message, code);
            this.sent = sent;
        }

        /** Whether the request may have taken effect. */
        public boolean wasSent() {
            return sent;
        }
    }
}
