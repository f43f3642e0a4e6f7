package dev.rouse.command;

import dev.rouse.codingcli.Cli;
import dev.rouse.process.Isolation;
import dev.rouse.template.CallReferences;
import dev.rouse.template.Template;
import dev.rouse.template.TemplateFields;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to run for each call.
 *
 * @param argv the program and its arguments. Those of a {@code cli} follow Rouse's own
 * @param prompt a template over the call, for standard input
 * @param readsText whether a plain command without a prompt reads the content, and not the whole call as JSON
 * @param isolation null to run without
 */
public record CommandSpec(
        List<String> argv,
        @Nullable Cli cli,
        @Nullable Template prompt,
        boolean readsText,
        @Nullable Path directory,
        @Nullable Isolation isolation) {

    public static @Nullable Template parsePrompt(@Nullable String text) {
        Template prompt = new TemplateFields(CallReferences.ROOTS).text("prompt", text);
        return prompt == null ? null : prompt.withNullAsEmpty();
    }
}
