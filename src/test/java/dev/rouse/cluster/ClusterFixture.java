package dev.rouse.cluster;

import dev.rouse.testing.Eventually;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;

/** One cluster for all the tests of a class, mended before each. */
abstract class ClusterFixture {

    static Cluster cluster;

    @BeforeEach
    void heal() {
        cluster.heal();
    }

    @AfterAll
    static void stop() throws IOException {
        cluster.close();
    }

    /** For what must not happen: a node's periodic checks get a turn meanwhile. */
    static void staysTrue(Callable<Boolean> condition) {
        Eventually.await().during(Duration.ofMillis(1_500)).until(condition);
    }

    static String state(String deliveryId) {
        return cluster.api(0).delivery(deliveryId).path("state").asString();
    }
}
