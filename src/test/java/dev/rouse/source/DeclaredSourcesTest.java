package dev.rouse.source;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.assertProblem;
import static dev.rouse.testing.Checked.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rouse.agent.ReferencedVariables;
import dev.rouse.agent.hold.Via;
import dev.rouse.settings.StartFailure;
import dev.rouse.testing.Api;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DeclaredSourcesTest {

    private static final String AGENTS = """
            rouse:
              agents:
                wren:
            """;

    private static final String SOURCES = AGENTS + """
              schedules:
                Report:
                  cron: 0 9 * * MON-FRI
                  trigger: {to: wren, wake: false, payload: {days: 7, full: true, version: "1.10"}}
              hooks:
                deploy:
                  verify: token
                  secret: declared-${HOME}
                  when: {ref: "${body.ok}", equals: true}
                  trigger: {to: wren, content: "${body.ok}"}
            """;

    private final TestDatabase database = TestDatabase.create();
    private final Path dataDir = Scratch.dataDir(SOURCES);

    @Test
    void whatTheFileDeclaresKeepsItsStateUntilItIsRemovedFromTheFile() throws IOException {
        try (TestRouse rouse = start(SOURCES)) {
            Api admin = rouse.admin();
            admin.post("schedules/report/run").expect(202);
            admin.withKey("declared-" + System.getenv("HOME"))
                    .post("/hooks/deploy", "{\"ok\": true}")
                    .expect(202);
            assertThat(admin.items("agents/wren/inbox").get(0).path("payload").toString())
                    .isEqualTo(json("{'days':7,'full':true,'version':'1.10'}"));
            assertThat(rouse.bean(ReferencedVariables.class).notFor("wren", Via.TRANSPORT))
                    .contains("HOME");
            assertProblem(admin.delete("hooks/deploy"), 409, "declared", "rouse.yaml");
            String hourly = json("{'every': '1h', 'trigger': {'to': 'wren'}}");
            assertProblem(admin.put("schedules/report", hourly), 409, "declared");
            admin.put("schedules/by-api", hourly).expect(201);
            admin.post("schedules/report/pause").expect(200);
        }
        // Another node, whose file has neither.
        try (TestRouse other = TestRouse.start(database, "")) {
            assertThat(other.admin()
                            .get("schedules/report")
                            .expect(200)
                            .path("declared")
                            .asBoolean())
                    .isFalse();
        }
        try (TestRouse rouse = start(SOURCES.substring(0, SOURCES.indexOf("  hooks:")))) {
            assertThat(rouse.admin()
                            .get("schedules/report")
                            .expect(200)
                            .path("paused")
                            .asBoolean())
                    .isTrue();
            assertThat(texts(rouse.admin().items("schedules"), "/name")).containsExactly("by-api", "report");
            rouse.admin().post("/hooks/deploy", "{}").expect(404);
        }
    }

    @Test
    void aMistakeStopsTheStartAndChangesNothing() {
        assertThatThrownBy(() -> start(SOURCES.replace("to: wren, wake", "to: wern, wake")))
                .rootCause()
                .isInstanceOf(StartFailure.class)
                .hasMessageContaining("rouse.schedules.Report.trigger.to: there is no agent \"wern\"");
        assertThat(database.jdbc()
                        .sql("select count(*) from hook")
                        .query(Integer.class)
                        .single())
                .isZero();
    }

    private TestRouse start(String yaml) throws IOException {
        Files.writeString(dataDir.resolve("rouse.yaml"), yaml);
        return TestRouse.start(database, "", "--rouse.data-dir=" + dataDir);
    }
}
