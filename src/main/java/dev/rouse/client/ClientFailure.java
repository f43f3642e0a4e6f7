package dev.rouse.client;

import java.net.HttpURLConnection;

/** Why a subcommand cannot go on. Its message is for the user, and is shown without a stack trace. */
public class ClientFailure extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public ClientFailure(String message) {
        super(message);
    }

    /** Rouse has answered, and would answer the same again. */
    public static final class Refused extends ClientFailure {

        private static final long serialVersionUID = 1L;

        private final int status;
        private final String code;

        Refused(int status, String code, String message) {
            super(message);
            this.status = status;
            this.code = code;
        }

        /** Empty if the answer was not one of Rouse's. */
        public String code() {
            return code;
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
            super(message);
            this.sent = sent;
        }

        /** Whether the request may have taken effect. */
        public boolean wasSent() {
            return sent;
        }
    }
}
