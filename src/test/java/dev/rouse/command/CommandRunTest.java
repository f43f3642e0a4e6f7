package dev.rouse.command;

import static dev.rouse.command.RunListener.Stream.STDERR;
import static dev.rouse.command.RunListener.Stream.STDOUT;
import static dev.rouse.command.Runs.failureOf;
import static dev.rouse.command.Runs.printing;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.codingcli.Cli;
import dev.rouse.codingcli.Session;
import dev.rouse.codingcli.Usage;
import dev.rouse.failure.Category;
import dev.rouse.failure.Failure;
import dev.rouse.failure.Output;
import dev.rouse.json.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

class CommandRunTest {

    /** Each CLI's events for a turn in the session "s" that calls a tool and then answers TEXT. */
    private static final Map<Cli, String> TURNS = Map.of(
            Cli.CLAUDE, """
            {'type':'system','subtype':'init','session_id':'s'}
            {'type':'assistant','message':{'content':[{'type':'text','text':'Looking'},{'type':'tool_use','name':'Read','input':{'result':'no'}}]}}
            {'type':'user','message':{'content':[{'type':'tool_result','content':'the file'}]}}
            {'type':'news','result':'no'}
            {'type':'result','is_error':false,'result':TEXT,'permission_denials':[{'tool_name':'Bash','tool_input':{'result':'no'}}]}""",
            Cli.CODEX, """
            {'type':'thread.started','thread_id':'s'}
            {'type':'item.completed','item':{'type':'agent_message','text':'Looking'}}
            {'type':'item.started','item':{'type':'command_execution','command':'cat'}}
            {'type':'item.completed','item':{'type':'command_execution','aggregated_output':'the file'}}
            {'type':'item.completed','item':{'type':'agent_message','text':TEXT}}
            {'type':'item.completed','item':{'type':'news','text':'no'}}
            {'type':'turn.completed'}""",
            Cli.GEMINI, """
            {'type':'init','session_id':'s'}
            {'type':'message','role':'user','content':'no'}
            {'type':'message','role':'assistant','content':'Look'}
            {'type':'message','role':'assistant','content':'ing'}
            {'type':'tool_use','tool_name':'read_file','parameters':{'content':'no'}}
            {'type':'tool_result','output':'the file'}
            {'type':'message','role':'assistant','content':TEXT}
            {'type':'news','content':'no'}
            {'type':'result','status':'success'}""",
            Cli.OPENCODE, """
            {'type':'text','sessionID':'s','part':{'text':'Looking'}}
            {'type':'tool_use','part':{'tool':'read','state':{'input':{},'output':'the file'}}}
            {'type':'text','part':{'text':TEXT}}
            {'type':'news','part':{'text':'no'}}
            {'type':'step_finish','part':{'reason':'stop'}}""");

    private static final String TOO_LONG =
            "{'type':'turn.failed','error':{'message':'Codex ran out of room in the context window.'}}";

    private final Runs runs = new Runs();

    @ParameterizedTest
    @EnumSource
    void theResultIsTheFinalAnswerAndTheOutputIsReadable(Cli cli) throws IOException {
        EndedCommand ended = answering(cli, "\"Done\"");

        assertThat(failureOf(ended)).isEmpty();
        assertThat(ended.result().text()).isEqualTo("Done");
        assertThat(ended.report().session().id()).isEqualTo("s");
        assertThat(runs.printed.get(STDOUT).toString())
                .startsWith("Looking\n> ")
                .contains("\n  the file\n")
                .doesNotContain("type");
        assertThat(runs.usages).containsExactly((Usage) null);
    }

    @ParameterizedTest
    @EnumSource
    void aLongAnswerIsKeptWholeWhateverItEscapes(Cli cli) throws IOException {
        EndedCommand ended = answering(cli, '"' + "é \\u00e9\\n\\\"\\\\\\ud83d\\ude00\\/".repeat(70_000) + '"');

        assertThat(ended.result().text().equals("é é\n\"\\😀/".repeat(70_000))).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void anAnswerOverTheLimitKeepsItsStartAndItsEnd(Cli cli) throws IOException {
        Output answer =
                answering(cli, "\"start " + "x".repeat(3_000_000) + " end\"").result();

        assertThat(answer.truncated()).isTrue();
        assertThat(answer.text().matches("start x+\n\\(\\.\\.\\.\\)\nx+ end")).isTrue();
    }

    @Test
    void manyLargeDeniedCallsDoNotHideTheClosingEvent() throws IOException {
        String denial = "{'tool_name':'Write','tool_input':{'content':'" + "x".repeat(20_000) + "'}},";
        EndedCommand ended = runs.run(
                Cli.CLAUDE,
                printing("{'permission_denials':[" + denial.repeat(150)
                        + "{}],'type':'result','is_error':false,'result':'Done'}"));

        assertThat(ended.result().text()).isEqualTo("Done");
        assertThat(ended.report().deniedTools()).hasSize(100).containsOnly("Write");
    }

    @Test
    void anAnswerThatLooksLikeAFailureIsStillAnAnswer() throws IOException {
        assertThat(failureOf(answering(Cli.CODEX, Json.write("{\"success\": false}"))))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aCliThatExitsWithoutItsClosingEventHasNotSucceeded(Cli cli) throws IOException {
        assertThat(failureOf(runs.run(cli, "echo Usage: ..."))).hasValueSatisfying(failure -> {
            assertThat(failure.mayHaveRun()).isTrue();
            assertThat(failure.detail()).contains("Usage");
        });
    }

    @Test
    void geminiFailsWhenItDropsAPromptAndCallsThatASuccess() throws IOException {
        String dropped =
                printing("{'type':'message','role':'user','content':'x'}", "{'type':'result','status':'success'}");

        assertThat(failureOf(runs.run(Cli.GEMINI, dropped)).orElseThrow().category())
                .isEqualTo(Category.INVALID);
    }

    @ParameterizedTest
    @EnumSource
    void theKeyIsOnlyInItsVariable(Cli cli) throws IOException {
        runs.run(
                cli,
                "{ echo \"$@\"; cat; env | grep -v ^ROUSE_KEY=; cat $GEMINI_CLI_HOME/.gemini/settings.json; } > given");

        assertThat(runs.read("given"))
                .contains("http://127.0.0.1:1/mcp", "Hello")
                .doesNotContain("the-key");
    }

    @Test
    void aCliReachesRouseWithoutTheProxy() throws IOException {
        runs.environment.putAll(Map.of("HTTP_PROXY", "http://127.0.0.1:2", "NO_PROXY", "example.com"));
        runs.run(Cli.CODEX, "echo $no_proxy $NO_PROXY > given");

        assertThat(runs.read("given")).isEqualTo("example.com,127.0.0.1 example.com,127.0.0.1\n");
    }

    @Test
    void geminiKeepsItsOwnFilesAndSettingsAndLeavesNoHomeBehind() throws IOException {
        String settings = "{\"mcp\": {\"allowed\": [\"own\"]}, // mine\n\"mcpServers\": {\"own\": {}}}";
        Files.writeString(Files.createDirectory(runs.folder.resolve(".gemini")).resolve("settings.json"), settings);
        Files.writeString(runs.folder.resolve(".gemini/login"), "old");
        runs.run(Cli.GEMINI, """
                printf %s $GEMINI_CLI_HOME > home; cd $GEMINI_CLI_HOME/.gemini
                cp settings.json $HOME/seen; echo changed > settings.json
                echo $(cat login) new > renewed; mv renewed login; echo chat > tmp/session
                """);

        JsonNode seen = Json.MAPPER.readTree(runs.read("seen"));
        assertThat(seen.path("mcpServers").propertyNames()).containsExactly("own", "rouse");
        assertThat(seen.at("/mcp/allowed")).hasToString("[\"own\",\"rouse\"]");
        assertThat(runs.read(".gemini/settings.json")).isEqualTo(settings);
        assertThat(runs.read(".gemini/login") + runs.read(".gemini/tmp/session"))
                .isEqualTo("old new\nchat\n");
        assertThat(Path.of(runs.read("home"))).doesNotExist();
    }

    @Test
    void aSessionThatGrowsTooLongIsReplacedAndItsSuccessorWarned() throws IOException {
        var conversation = new Resuming(true);

        assertThat(overflowing(conversation, "{'type':'turn.completed'}")).isEmpty();
        assertThat(conversation.last).isEqualTo("new");
        assertThat(runs.read("prompt")).containsSubsequence("Hello", "Check what is done");
        assertThat(runs.usages).hasSize(1);
    }

    @Test
    void workThatMustNotBeRepeatedIsNotGivenToANewSession() throws IOException {
        var conversation = new Resuming(false);

        assertThat(overflowing(conversation, "{'type':'turn.completed'}")).isPresent();
        assertThat(conversation.last).isEqualTo("old");
    }

    @Test
    void aPromptThatFitsNoSessionDoesNotCostTheOldOne() throws IOException {
        var conversation = new Resuming(true);

        assertThat(overflowing(conversation, TOO_LONG).orElseThrow().category()).isEqualTo(Category.INVALID);
        assertThat(conversation.last).isEqualTo("old");
    }

    @Test
    void aPlainCommandsOutputIsPassedOnAsItIs() throws IOException {
        runs.call = Runs.call("{'content': 'b', 'earlier': [{'content': 'a'}]}");
        runs.run(null, "cat; printf oops >&2; yes € | head -n 20000");

        assertThat(runs.printed.get(STDOUT).toString().equals("a\n\nb" + "€\n".repeat(20_000)))
                .isTrue();
        assertThat(runs.printed.get(STDERR)).hasToString("oops");
        assertThat(runs.usages).containsExactly((Usage) null);
    }

    @Test
    void aCharacterIsNeverCutInTwo() {
        var pieces = new ArrayList<String>();
        var sink = new TextSink(false, pieces::add);
        byte[] bytes = "aé€😀".getBytes(UTF_8);
        for (int i = 0; i < bytes.length; i++) {
            sink.append(bytes, i, 1);
        }

        assertThat(pieces).containsExactly("a", "é", "€", "😀");
    }

    private EndedCommand answering(Cli cli, String json) throws IOException {
        Files.writeString(
                runs.folder.resolve("events"), TURNS.get(cli).replace('\'', '"').replace("TEXT", json));
        return runs.run(cli, "cat events");
    }

    /** The session "old" calls a tool and runs out of room. A new one ends with this event. */
    private Optional<Failure> overflowing(Conversation conversation, String closingEvent) throws IOException {
        runs.conversation = conversation;
        return failureOf(runs.run(
                Cli.CODEX,
                "cat > prompt; case $* in *resume*)\n"
                        + printing(
                                "{'type':'thread.started','thread_id':'old'}",
                                "{'type':'item.started','item':{'type':'command_execution','command':'git push'}}",
                                TOO_LONG)
                        + ";; *)\n"
                        + printing("{'type':'thread.started','thread_id':'new'}", closingEvent)
                        + "esac"));
    }

    private static final class Resuming implements Conversation {

        private final boolean mayRepeatWork;
        private String last;

        Resuming(boolean mayRepeatWork) {
            this.mayRepeatWork = mayRepeatWork;
        }

        @Override
        public Session session() {
            return new Session("old", null, false);
        }

        @Override
        public boolean mayRepeatWork() {
            return mayRepeatWork;
        }

        @Override
        public void ended(Session session, List<String> deniedTools, boolean succeeded) {
            last = session.id();
        }
    }

    @Test
    void theSummaryOfASessionThatOpencodeCompactsIsNoAnswer() throws IOException {
        String compaction = printing(
                "{'type':'error','error':{'name':'ContextOverflowError','data':{'message':'prompt is too long'}}}",
                "{'type':'step_start'}",
                "{'type':'text','part':{'text':'The summary'}}",
                "{'type':'step_finish','part':{'reason':'stop'}}");

        assertThat(failureOf(runs.run(Cli.OPENCODE, compaction))).isPresent();
    }

    @ParameterizedTest
    @CsvSource({"false, 100, 10, 0.1", "true, 100, 30, 0.3", "true, 200, 10, 0.1"})
    void claudesTotalsCountOnlyAfterATurnThatNeverReported(boolean behind, long earlier, long tokens, BigDecimal cost)
            throws IOException {
        runs.conversation = new Conversation() {
            @Override
            public Session session() {
                return new Session("s", new Usage(earlier, earlier, BigDecimal.ONE), behind);
            }
        };
        runs.run(Cli.CLAUDE, printing("{'type':'system','subtype':'init','session_id':'s'}", """
                {'type':'result','is_error':true,'modelUsage':{'m':{'inputTokens':130,'outputTokens':130,'costUSD':1.3}},\
                'model_usage_since_last_result':{'m':{'inputTokens':10,'outputTokens':10,'costUSD':0.1}}}"""));

        assertThat(runs.usages).containsExactly(new Usage(tokens, tokens, cost.setScale(9)));
    }
}
