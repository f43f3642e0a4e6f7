package dev.rouse.startup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StartupIT {
    private static final String PREPARED = "Starting AOT-processed Rouse";

    @Test
    void aPlainStartUsesThePreparedBeansAndServesWhatIsMadeOnDemand() {
        try (RouseJar rouse = start("")) {
            assertThat(rouse.log()).contains(PREPARED);
            assertThat(List.of("/login", "/v3/api-docs", "/swagger-ui/swagger-ui-bundle.js", "/actuator/health"))
                    .allMatch(path -> rouse.admin().get(path).status() == 200);
            assertThat(rouse.admin()
                            .post("/mcp", "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"tools/list\"}")
                            .body())
                    .contains("trigger_agent");
            assertThat(rouse.admin().get("/actuator/prometheus").body())
                    .contains("hikaricp_connections_active", "jetty_threads_busy", "jvm_memory_used_bytes");
        }
    }

    @Test
    void aSettingThatCallsForOtherBeansIsObeyed() {
        int port = Scratch.freePort();
        try (RouseJar rouse = start("management: {server: {port: %d}}".formatted(port))) {
            assertThat(rouse.log()).doesNotContain(PREPARED);
            assertThat(new Api("http://127.0.0.1:" + port, TestRouse.ADMIN_KEY)
                            .get("/actuator/health")
                            .status())
                    .isEqualTo(200);
        }
    }

    @Test
    void anIdleNodeCollectsItsGarbage() {
        try (RouseJar rouse = start("", "-Xlog:gc")) {
            Eventually.patiently().until(() -> rouse.log().contains("Pause Full (System.gc())"));

            rouse.awaitProbe("readiness", 200);
            assertThat(rouse.log()).doesNotContain("ERROR");
        }
    }

    private static RouseJar start(String yaml, String... options) {
        List<String> arguments = new ArrayList<>(TestDatabase.create().arguments());
        arguments.add("--logging.level.dev.rouse.Rouse=info");
        arguments.addAll(List.of(options));
        return RouseJar.start(Scratch.dataDir(yaml), arguments);
    }
}
