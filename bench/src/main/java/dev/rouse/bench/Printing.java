package dev.rouse.bench;

import dev.rouse.bench.load.Load;
import dev.rouse.bench.load.Time;
import dev.rouse.bench.measure.Findings;
import dev.rouse.bench.measure.Meter;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.time.Duration;

/**
 * Plain triggers beside 50 commands that print. The reference is the same commands printing to /dev/null, so that the
 * processor time which they take themselves is on both sides.
 */
record Printing(Options options, Meter meter, Service service, Findings findings) {

    /** An entry of {@code rouse.agents}. Its message gives the lines of 100 bytes to print each tenth of a second, and where. */
    static final String DECLARATION = """
                printer:
                  concurrency: 50
                  transport:
                    type: command
                    stdin: text
                    argv:
                      - perl
                      - -e
                      - |
                        my ($lines, $to) = split ' ', <STDIN>;
                        open STDOUT, '>', '/dev/null' if $to eq 'nowhere';
                        $| = 1;
                        sub line { sprintf "%-99s\\n", join ' ', 'test', map { sprintf '%08x', rand 2**32 } 1 .. 6 }
                        my @blocks = map { join '', map { line } 1 .. $lines } 1 .. 20;
                        while (1) { print $blocks[rand @blocks]; select undef, undef, undef, 0.1 }
            """;

    private static final int COMMANDS = 50;

    void run() throws IOException {
        int kilobytes = options.scaled(100);
        // The compiler has not seen the code that reads and stores output yet.
        rate(kilobytes, "rouse");
        double silent = 0;
        double printing = 0;
        // In this order a machine that gets steadily faster or slower favours neither.
        for (int run = 0; run < options.runs(); run++) {
            silent += rate(kilobytes, "nowhere");
            printing += rate(kilobytes, "rouse") + rate(kilobytes, "rouse");
            silent += rate(kilobytes, "nowhere");
        }
        findings.add(
                "beside %d commands that print %d KB/s each".formatted(COMMANDS, kilobytes),
                printing / (2 * options.runs()),
                "deliveries/s",
                printing / silent,
                "their printing to /dev/null");
    }

    private double rate(int kilobytes, String to) throws IOException {
        String last = "";
        for (int i = 0; i < COMMANDS; i++) {
            last = service.admin()
                    .post("/triggers", "{\"to\": \"printer\", \"content\": \"%d %s\"}".formatted(kilobytes, to))
                    .at("/deliveries/0/id")
                    .asString();
        }
        String output = "/deliveries/" + last + "/output?limit=1";
        Time.await("the commands' start", Duration.ofMinutes(1), () -> running() == COMMANDS);
        double rate = meter.measure("%d KB/s to %s".formatted(kilobytes, to), service, new Load())
                .perSecond();
        if (running() != COMMANDS || service.admin().get(output).path("items").isEmpty() != to.equals("nowhere")) {
            throw new IllegalStateException("The commands did not print as they were told");
        }
        service.admin().post("/admin/deliveries/cancel", "{\"filter\": {\"state\": \"running\", \"to\": \"printer\"}}");
        return rate;
    }

    private int running() {
        return service.admin()
                .get("/deliveries?state=running&to=printer")
                .path("items")
                .size();
    }
}
