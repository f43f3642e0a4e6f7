package dev.rouse.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import java.time.Duration;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class LargeBulkBrowserTest extends WithBrowser {

    @Test
    void ofVeryManyTheOldestAreCountedAndChangedUnlessAllAreAskedFor() {
        String early = admin.newAgent(Api.json("{'transport': {'type': 'pull'}}"));
        String batch = "{\"triggers\": " + Collections.nCopies(1_000, trigger(early)) + "}";
        for (int i = 0; i < 5; i++) {
            assertThat(api.post("triggers/batch", batch).status()).isLessThan(300);
        }
        rouse.advanceClock(Duration.ofSeconds(1));
        String page = "/ui/bulk/cancel?list=/ui/deliveries&state=queued&from=" + sender;
        browser.logIn(page);
        browser.awaitText("h1", "Cancel 5,000 deliveries?");

        String late = send(admin.newAgent(Api.json("{'transport': {'type': 'pull'}}")));
        browser.open(page);
        browser.awaitText("#partial", "Over 5,000 deliveries match");
        browser.click("Count them all");
        browser.awaitText("h1", "Cancel 5,001 deliveries?");

        browser.open(page);
        browser.awaitText("h1", "Cancel the oldest 5,000 deliveries?");
        browser.awaitTexts("#recipients p", early + ": 5,000");
        // This leaves room in the count, which the later one must not take.
        String first =
                api.items("deliveries?limit=1&to=" + early).get(0).path("id").asString();
        api.post("deliveries/" + first + "/cancel").expect(200);
        browser.click("Cancel 5,000 deliveries");

        browser.awaitText(".feedback", "Canceled 4,999 of the 5,000 deliveries");
        browser.awaitText("#d-" + late, "queued");
    }
}
