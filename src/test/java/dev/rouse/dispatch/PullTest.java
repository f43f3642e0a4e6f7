package dev.rouse.dispatch;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.dispatch.Worker.Job;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.TestRouse;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class PullTest {

    private static final Duration PAST_HEARTBEAT = Duration.ofSeconds(121);

    @RegisterExtension
    final Workers workers = new Workers();

    private final TestRouse rouse = TestRouse.shared();
    private final Api admin = rouse.admin();

    @Test
    void aClaimedDeliveryIsCompletedWithItsTokenAndRepeatingThatChangesNothing() {
        Worker worker = workers.with();
        assertThat(worker.findsNothing()).isTrue();
        String id = worker.send("'content': 'Review'");
        assertThat(worker.heldBy(id)).isNull();

        Job job = worker.claim();
        job.report("heartbeat", "").expect(200);
        job.report("complete", "{'result': {'n': 0.10000000000000000001}}").expect(200);
        job.report("complete", "{'result': 'another'}").expect(200);

        assertThat(job.id()).isEqualTo(id);
        assertThat(job.call().path("content").asString()).isEqualTo("Review");
        assertThat(admin.get("deliveries/" + id).body()).contains("\"delivered\"", "{\"n\":0.10000000000000000001}");
        job.report("fail", "{}").expect(409);
        job.report("heartbeat", "").expect(409);
    }

    @Test
    void aWaitingClaimGetsWhatArrivesAndOtherwiseEndsEmpty() {
        Worker worker = workers.with();
        String claim = "agents/" + worker.name() + "/claim?wait=";
        assertThat(worker.api().post(claim + "50ms").status()).isEqualTo(204);

        var waiting = worker.api().callAsync("POST", claim + "30s", null);
        String id = worker.send("'delay': '200ms'");

        assertThat(waiting.join().expect(200).path("delivery_id").asString()).isEqualTo(id);
        worker.api().post(claim + "61s").expect(400);
    }

    @Test
    void waitsThatWereOpenWhenTheirKeyWasRevokedGetNothing() {
        Worker worker = workers.with();
        String agent = "agents/" + worker.name();
        JsonNode key = admin.post(agent + "/keys").expect(201);
        Api thief = admin.withKey(key.path("key").asString());
        var claim = thief.callAsync("POST", agent + "/claim?wait=30s", null);
        var inbox = thief.callAsync("GET", agent + "/inbox?wait=30s", null);
        Eventually.await().during(Duration.ofMillis(200)).until(() -> !claim.isDone() && !inbox.isDone());

        admin.delete(agent + "/keys/" + key.path("id").asString()).expect(204);
        String id = worker.send();

        claim.join().expect(401);
        inbox.join().expect(401);
        assertThat(worker.claim().id()).isEqualTo(id);
    }

    @Test
    void claimsThatRaceShareNoDeliveryAndKeepTheConcurrencyCap() {
        Worker worker = workers.with("'concurrency': 5");
        IntStream.range(0, 10).forEach(n -> worker.send());

        List<Api.Reply> replies = IntStream.range(0, 12)
                .mapToObj(n -> worker.api().callAsync("POST", "agents/" + worker.name() + "/claim", null))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();

        assertThat(replies).map(Api.Reply::status).containsOnly(200, 204);
        assertThat(replies)
                .filteredOn(reply -> reply.status() == 200)
                .map(reply -> reply.json().path("delivery_id").asString())
                .hasSize(5)
                .doesNotHaveDuplicates();
    }

    @Test
    void aReportedFailureIsClassifiedAndTheOldTokenIsSuperseded() {
        Worker worker = workers.with();
        worker.send();
        Job first = worker.claim();

        assertThat(first.fail("{'error': 'fetch failed', 'cause': {'error': 'read ECONNRESET'}}"))
                .isEqualTo("retrying");
        assertThat(worker.findsNothing()).isTrue();
        rouse.advanceClock(Duration.ofSeconds(133));
        Job second = worker.claim();

        assertThat(second.call().at("/last_error/category").asString()).isEqualTo("network");
        assertThat(Stream.of("heartbeat", "complete", "fail"))
                .map(verb -> first.report(verb, "{}").status())
                .containsOnly(409);
        assertThat(second.fail("{'error_type': 'UserError'}")).isEqualTo("failed");
        assertThat(worker.notices()).hasSize(1);
    }

    @Test
    void theTokenOfACanceledAttemptGets409AlsoAfterAManualRetry() {
        Worker worker = workers.with();
        String id = worker.send();
        Job canceled = worker.claim();

        admin.post("deliveries/" + id + "/cancel").expect(200);
        canceled.report("heartbeat", "").expect(409);
        admin.post("deliveries/" + id + "/retry").expect(200);
        worker.claim().complete();

        canceled.report("complete", "{}").expect(409);
    }

    @Test
    void silenceIsAnUnknownOutcomeThatOnlyRerunAlwaysRetries() {
        Worker careful = workers.with();
        Worker idempotent = workers.with("'rerun': 'always'");
        String lost = careful.send();
        String retried = idempotent.send();
        careful.claim();
        idempotent.claim();

        rouse.advanceClock(PAST_HEARTBEAT);

        JsonNode error = admin.awaitState(lost, "failed").path("last_error");
        assertThat(error.path("category").asString()).isEqualTo("interrupted");
        assertThat(error.path("may_have_run").asBoolean()).isTrue();
        assertThat(careful.notices()).hasSize(1);
        admin.awaitState(retried, "retrying");
    }

    @Test
    void heartbeatsKeepAnAttemptAliveButNotPastItsTimeout() {
        Worker worker = workers.with("'timeout': '4m'");
        String id = worker.send();
        Job job = worker.claim();

        for (int beat = 0; beat < 2; beat++) {
            rouse.advanceClock(Duration.ofSeconds(90));
            job.report("heartbeat", "").expect(200);
        }
        rouse.advanceClock(Duration.ofSeconds(90));

        assertThat(admin.awaitState(id, "failed").at("/last_error/category").asString())
                .isEqualTo("timeout");
    }

    @Test
    void aTokenServesOnlyForReportsOnItsOwnAttempt() {
        Worker worker = workers.with();
        String id = worker.send();
        String other = worker.send();
        String token = worker.claim().call().path("attempt_token").asString();

        admin.withKey(token).post("triggers", worker.trigger()).expect(401);
        admin.withKey(token).post("deliveries/" + other + "/complete").expect(404);
        admin.withKey(token.replace(id, other))
                .post("deliveries/" + other + "/complete")
                .expect(401);
        worker.api().post("deliveries/" + id + "/complete").expect(403);
        assertThat(admin.delivery(id).path("state").asString()).isEqualTo("running");
    }

    @Test
    void aMistakenReportIsRefusedAndLeavesTheAttemptRunning() {
        Worker worker = workers.with();
        worker.send();
        Job job = worker.claim();

        assertThat(job.report("complete", "{'reslut': 1}").expect(400).toString())
                .contains("reslut");
        assertThat(job.report("fail", "{'success': true}").expect(400).toString())
                .contains("/complete");
        job.report("fail", "[]").expect(400);

        job.report("complete", "").expect(200);
    }

    @Test
    void onlyAPullAgentItselfClaims() {
        Worker worker = workers.with();
        String inboxOnly = admin.newAgent("{}");
        Api other = admin.as(inboxOnly);

        other.post("agents/" + worker.name() + "/claim").expect(404);
        other.post("agents/" + inboxOnly + "/claim").expect(409);
    }

    @Test
    void aLongThreadDoesNotHideOtherWorkFromAClaim() {
        Worker worker = workers.with();
        String inThread = worker.trigger("'thread_key': 'long'");
        admin.post("triggers/batch", json("{'triggers': [%s]}", String.join(",", Collections.nCopies(600, inThread))))
                .expect(202);
        String other = worker.send();
        worker.claim();

        assertThat(worker.claim().id()).isEqualTo(other);
    }
}
