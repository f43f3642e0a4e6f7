package dev.rouse.bench.load;

/**
 * What became of the senders' requests.
 *
 * @param refused answered with 503
 * @param dropped the connection ended before the answer
 * @param unsent their time came while every connection was waiting for an answer
 */
public record Answers(int accepted, int refused, int dropped, int unsent) {
    public boolean allAccepted() {
        return refused + dropped + unsent == 0;
    }

    public double shareSent() {
        double sent = accepted + refused + dropped;
        return sent / (sent + unsent);
    }

    @Override
    public String toString() {
        return "%,d accepted, %,d refused with 503, %,d dropped, %,d unsent"
                .formatted(accepted, refused, dropped, unsent);
    }
}
