package dev.rouse.runner.api;

import dev.rouse.codingcli.Cli;
import dev.rouse.json.Checks;
import org.jspecify.annotations.Nullable;

/**
 * What a runner is about to run, and where. A session is resumed only at the same place.
 *
 * @param cli null for a plain command
 */
public record RunPlace(@Nullable Cli cli, String host, String directory) {

    public RunPlace {
        Checks.label("host", Checks.required("host", host));
        Checks.length("directory", Checks.required("directory", directory), 4_096);
    }
}
