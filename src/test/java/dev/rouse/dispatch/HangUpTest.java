package dev.rouse.dispatch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A pull worker's long poll, on a bare socket, in each way that clients frame a POST. */
class HangUpTest {

    enum Framing {
        NO_BODY("\r\n"),
        SIZED("Content-Type: application/json\r\nContent-Length: 2\r\n\r\n{}"),
        CHUNKED("Content-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n"),
        CHUNKED_AND_EMPTY("Transfer-Encoding: chunked\r\n\r\n0\r\n\r\n");

        private final String restOfRequest;

        Framing(String restOfRequest) {
            this.restOfRequest = restOfRequest;
        }
    }

    @RegisterExtension
    final Workers workers = new Workers();

    @ParameterizedTest
    @EnumSource
    void aWorkerThatHangsUpIsNotHandedAnAttempt(Framing framing) throws IOException {
        Worker worker = workers.with();
        try (Socket socket = poll(worker, framing)) {
            // To Rouse this looks like a full close, and the test can still read what it answers.
            socket.shutdownOutput();

            String id = worker.send();

            assertThat(answer(socket)).doesNotContain(id);
        }
        assertThat(worker.claim().call().path("attempt").asInt()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void aWorkerThatStaysIs(Framing framing) throws IOException {
        Worker worker = workers.with();
        try (Socket socket = poll(worker, framing)) {
            String id = worker.send();

            assertThat(answer(socket)).contains(id);
        }
    }

    private static Socket poll(Worker worker, Framing framing) throws IOException {
        URI url = URI.create(worker.api().url());
        String claim = "/api/v1/agents/" + worker.name() + "/claim?wait=";
        String request = "POST %s60s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nAuthorization: Bearer %s\r\n%s"
                .formatted(claim, worker.api().key(), framing.restOfRequest);
        var socket = new Socket(url.getHost(), url.getPort());
        socket.setSoTimeout(30_000);
        socket.getOutputStream().write(request.getBytes(UTF_8));
        // By the end of a later poll, this one is waiting.
        assertThat(worker.api().post(claim + "150ms").status()).isEqualTo(204);
        return socket;
    }

    private static String answer(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
}
