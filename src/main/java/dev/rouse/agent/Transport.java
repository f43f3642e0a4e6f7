package dev.rouse.agent;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.rouse.codingcli.Cli;
import dev.rouse.command.CommandSpec;
import dev.rouse.failure.CredentialFinder;
import dev.rouse.failure.KnownSecrets;
import dev.rouse.json.Checks;
import dev.rouse.json.EnumNames;
import dev.rouse.problem.Problem;
import dev.rouse.template.When;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.annotation.JsonDeserialize;

/** How an agent is reached. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Transport.Http.class, name = "http"),
    @JsonSubTypes.Type(value = Transport.Command.class, name = "command"),
    @JsonSubTypes.Type(value = Transport.Pull.class, name = "pull"),
    @JsonSubTypes.Type(value = Transport.Manual.class, name = "manual")
})
@JsonInclude(JsonInclude.Include.NON_NULL)
public sealed interface Transport {

    /** The same transport with its header and environment values replaced, and the secret parts of its URL hidden. */
    Transport mapSecrets(UnaryOperator<String> replace);

    /** Which results are failures, beyond those that Rouse knows. */
    @Nullable
    When failWhen();

    /** @param shownUrl a declared URL with its variables hidden, which is stored so that every node can show it */
    record Http(
            @JsonDeserialize(converter = HiddenUrls.Refusal.class)
            String url,

            @JsonProperty(HiddenUrls.SHOWN_URL) @Nullable String shownUrl,
            @Nullable Method method,
            @Nullable Map<String, String> headers,
            @Nullable JsonNode body,
            @Nullable Boolean async,
            @Nullable Duration heartbeatTimeout,
            @Nullable When failWhen)
            implements Transport {

        public enum Method {
            GET,
            POST,
            PUT,
            PATCH,
            DELETE;

            /** In upper case, unlike other words of the API. */
            @JsonValue
            String spelling() {
                return name();
            }
        }

        public Http {
            body = body == null || body.isNull() ? null : body;
            url = Checks.required("url", url).strip();
            // Only the copy that replies show has hidden parts: input with them is refused.
            if (!url.contains(HiddenUrls.HIDDEN)) {
                new RequestShape(url, requireNonNullElse(method, Method.POST), headers, body)
                        .check(Boolean.TRUE.equals(async));
            }
            boolean hasOwnBody = body != null;
            requireNonNullElse(headers, Map.<String, String>of())
                    .forEach((name, value) -> HttpChecks.header(name, value, hasOwnBody));
            Checks.positive("heartbeat_timeout", heartbeatTimeout, Checks.DAY);
            FailWhen.check(failWhen);
        }

        /** Has the credentials in the URL and the headers masked in results and errors. */
        void registerSecrets() {
            CredentialFinder.in("url", url).forEach(KnownSecrets::add);
            requireNonNullElse(headers, Map.<String, String>of())
                    .forEach((name, value) -> CredentialFinder.in(name, value).forEach(KnownSecrets::add));
        }

        public Method methodOrDefault() {
            return requireNonNullElse(method, Method.POST);
        }

        public RequestShape shape() {
            return new RequestShape(url, methodOrDefault(), headers, body);
        }

        /** Whether each message may go to another resource. */
        public boolean hasReferenceInUrl() {
            return url.contains("${");
        }

        public boolean reportsLater() {
            return Boolean.TRUE.equals(async);
        }

        @Override
        public Http mapSecrets(UnaryOperator<String> replace) {
            String shown = HiddenUrls.withoutQueryValues(requireNonNullElse(shownUrl, url));
            return new Http(shown, null, method, mapValues(headers, replace), body, async, heartbeatTimeout, failWhen);
        }
    }

    record Command(
            @Nullable List<String> argv,
            @Nullable Cli cli,
            @Nullable String program,
            @Nullable List<String> args,
            @Nullable String prompt,
            @Nullable Stdin stdin,
            @Nullable String directory,
            @Nullable Map<String, String> env,
            @Nullable Duration idleTimeout,
            @Nullable Boolean isolate,
            @Nullable When failWhen)
            implements Transport {

        public enum Stdin {
            JSON,
            TEXT
        }

        public Command {
            if (cli == null) {
                checkPlain(argv, program, args);
            } else if (argv != null || stdin != null) {
                throw Problem.invalid(
                        argv != null ? "argv" : "stdin", "cannot be given with cli, which takes args and prompt");
            }
            if (program != null && program.isBlank()) {
                throw Problem.invalid("program", "is empty; leave it out to use the one on PATH");
            }
            if (prompt != null && stdin != null) {
                throw Problem.invalid("stdin", "cannot be given with prompt, which is what the command reads");
            }
            Checks.noNulls("args", args);
            if (cli != null && args != null) {
                cli.conflictIn(args).ifPresent(option -> {
                    throw Problem.invalid(
                            "args",
                            "cannot have " + option + ": Rouse starts the CLI, and chooses its session and its output");
                });
            }
            var unused = CommandSpec.parsePrompt(prompt);
            requireNonNullElse(env, Map.<String, String>of()).forEach((name, value) -> {
                if (name.isEmpty()
                        || name.contains("=")
                        || (name + Checks.required("env." + name, value)).contains("\0")) {
                    throw Problem.invalid("env." + name, "is not a valid environment variable");
                }
            });
            Checks.positive("idle_timeout", idleTimeout, Checks.DAY);
            FailWhen.check(failWhen);
        }

        private static void checkPlain(
                @Nullable List<String> argv, @Nullable String program, @Nullable List<String> args) {
            if (argv == null) {
                throw Problem.invalid("argv", "is required, unless cli names a coding CLI");
            }
            Checks.noNulls("argv", argv);
            if (argv.isEmpty() || argv.get(0).isBlank()) {
                throw Problem.invalid("argv", "must begin with the program, as in [python3, report.py]");
            }
            if (program != null || args != null) {
                throw Problem.invalid(
                        program != null ? "program" : "args", "goes with cli; argv has the program and its arguments");
            }
        }

        /** The program and the arguments that the declaration states. Rouse adds its own to those of a {@code cli}. */
        public List<String> statedArgv() {
            if (cli == null) {
                return requireNonNull(argv);
            }
            var stated = new ArrayList<>(List.of(requireNonNullElse(program, EnumNames.of(cli))));
            stated.addAll(requireNonNullElse(args, List.of()));
            return stated;
        }

        public boolean asksForIsolation() {
            return !Boolean.FALSE.equals(isolate);
        }

        @Override
        public Command mapSecrets(UnaryOperator<String> replace) {
            return new Command(
                    argv,
                    cli,
                    program,
                    args,
                    prompt,
                    stdin,
                    directory,
                    mapValues(env, replace),
                    idleTimeout,
                    isolate,
                    failWhen);
        }
    }

    record Pull(
            @Nullable Duration heartbeatTimeout, @Nullable When failWhen) implements Transport {

        public Pull {
            Checks.positive("heartbeat_timeout", heartbeatTimeout, Checks.DAY);
            FailWhen.check(failWhen);
        }

        @Override
        public Pull mapSecrets(UnaryOperator<String> replace) {
            return this;
        }
    }

    /** A person, or whoever has the agent's key, answers each delivery. */
    record Manual(@Nullable When failWhen) implements Transport {

        public Manual {
            FailWhen.check(failWhen);
        }

        @Override
        public Manual mapSecrets(UnaryOperator<String> replace) {
            return this;
        }
    }

    private static @Nullable Map<String, String> mapValues(
            @Nullable Map<String, String> map, UnaryOperator<String> replace) {
        if (map == null) {
            return null;
        }
        Map<String, String> replaced = new LinkedHashMap<>(map);
        replaced.replaceAll((name, value) -> replace.apply(value));
        return replaced;
    }
}
