package dev.rouse.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class UnfinishedUploadIT {

    @Test
    void aBrokenBodyIsTheSendersFaultAndOneThatAStopInterruptsIsNot() throws IOException {
        try (var rouse = RouseJar.start(Scratch.folder(), TestDatabase.create().arguments());
                var badChunk = begin(rouse.admin(), "Transfer-Encoding: chunked");
                var underWay = begin(rouse.admin(), "Content-Length: 20")) {
            assertThat(badChunk.write("no size\r\n").status()).isEqualTo(400);

            underWay.write("{");
            rouse.terminate();

            assertThat(underWay.status()).isEqualTo(503);
        }
    }

    /** Returns once the node waits for the body. */
    private static RawPost begin(Api api, String framing) throws IOException {
        var post = new RawPost(
                api.url(),
                "/api/v1/triggers",
                "Authorization: Bearer " + api.key(),
                "Content-Type: application/json",
                "Expect: 100-continue",
                framing);
        assertThat(post.status()).isEqualTo(100);
        return post;
    }
}
