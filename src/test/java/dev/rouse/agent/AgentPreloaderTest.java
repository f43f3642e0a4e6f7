package dev.rouse.agent;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.concurrent.WithoutBlocking;
import dev.rouse.testing.ManualJobs;
import dev.rouse.testing.TestClock;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

class AgentPreloaderTest {

    private static final ManualJobs JOBS = new ManualJobs("agent-preloader");
    private static final TestRouse ROUSE = TestRouse.start(TestDatabase.create(), new TestClock(false), JOBS, "");

    private final Agents agents = ROUSE.bean(Agents.class);

    @AfterAll
    static void stop() {
        ROUSE.close();
    }

    @Test
    void onlyABurstOfMissesLoadsTheOtherAgents() {
        JOBS.step("agent-preloader");
        insert("burst-", 1_200, "{}");
        insert("large-", 1, json("{'description': '%s'}", "x".repeat(2_000)));

        find("burst-", 0, AgentPreloader.MISSES_A_SECOND - 1);
        find("unknown-", 0, AgentPreloader.MISSES_A_SECOND);
        JOBS.step("agent-preloader");
        assertThat(isCached("burst-1199")).isFalse();

        find("burst-", 300, AgentPreloader.MISSES_A_SECOND);
        JOBS.step("agent-preloader");
        assertThat(isCached("burst-1199")).isTrue();
        assertThat(isCached("large-0")).isFalse();

        ROUSE.admin().delete("agents/burst-1199").expect(204);
        assertThat(agents.find("burst-1199")).isEmpty();
    }

    private void find(String prefix, int from, int count) {
        IntStream.range(from, from + count).forEach(number -> agents.find(prefix + number));
    }

    private boolean isCached(String name) {
        return WithoutBlocking.attempt(() -> agents.require(name)).isPresent();
    }

    private static void insert(String prefix, int count, String spec) {
        ROUSE.bean(JdbcClient.class)
                .sql("""
                        insert into agent (name, spec, revision, signing_secret, created_at)
                        select ? || n, ?, 1, ?, now() from generate_series(0, ? - 1) as n
                        """)
                .params(prefix, spec, SigningSecrets.generate(), count)
                .update();
    }
}
