package dev.rouse.commandline;

import static dev.rouse.client.ClientJson.text;

import dev.rouse.client.ClientJson;
import dev.rouse.client.Query;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Answers or refuses a delivery that waits for a person.")
@SuppressWarnings("NullAway.Init")
final class AnswerCommand extends Subcommand {

    @Parameters(index = "0", paramLabel = "ID", description = "Of a delivery to a manual agent.")
    String id;

    @Parameters(
            index = "1",
            paramLabel = "TEXT",
            arity = "0..1",
            description = "The result, or the reason for refusing; - is standard input.")
    @Nullable
    String typed;

    @Option(names = "--result", paramLabel = "JSON", description = "A result that is not text, such as true.")
    @Nullable
    String result;

    @Option(names = "--refuse", description = "Fails the delivery for good.")
    boolean refuse;

    @Override
    boolean run() {
        if (result != null && (refuse || typed != null)) {
            throw mistake("--result goes with neither TEXT nor --refuse");
        }
        ObjectNode answer = ClientJson.object();
        if (result != null) {
            answer.set("result", ClientJson.parse("--result", result));
        } else if (typed != null) {
            answer.put(refuse ? "error" : "result", typed.equals("-") ? terminal.readInput() : typed);
        }
        print(
                rouse.post(Query.path("deliveries", id, refuse ? "fail" : "complete"), answer),
                reply -> "delivery " + id + ": " + text(reply, "/state"));
        return true;
    }
}
