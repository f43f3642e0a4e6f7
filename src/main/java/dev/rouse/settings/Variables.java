package dev.rouse.settings;

import dev.rouse.problem.Problem;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The environment variables that rouse.yaml reads through {@code ${NAME}}. */
public final class Variables {

    /** Leaves out references to the call, which are filled in at each attempt. */
    public static final Pattern REFERENCE = Pattern.compile("\\$\\{(?!\\s*call[.\\[}])([^}]*)}");

    private Variables() {}

    /** @param onRead is given each variable's name and value */
    public static String expand(String field, String text, BiConsumer<String, String> onRead) {
        return REFERENCE.matcher(text).replaceAll(reference -> {
            String name = reference.group(1);
            String value = System.getenv(name);
            if (value == null) {
                throw Problem.invalid(
                        field,
                        "the environment variable %s is not set; set it, or write the value here".formatted(name));
            }
            onRead.accept(name, value);
            return Matcher.quoteReplacement(value);
        });
    }
}
