package dev.rouse.agent;

import dev.rouse.agent.hold.Via;
import dev.rouse.settings.Settings;
import dev.rouse.settings.Variables;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.stereotype.Component;

/** The environment variables that rouse.yaml reads through {@code ${NAME}}, for agents, hooks and Spring's settings. */
@Component
public class ReferencedVariables {

    /** Spring's placeholders may nest, and may have a default after a colon. */
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([\\w.-]++)");

    private final DeclaredAgents agents;
    private final Set<String> read = ConcurrentHashMap.newKeySet();

    ReferencedVariables(DeclaredAgents agents, Settings settings, ConfigurableEnvironment environment) {
        this.agents = agents;
        addThoseOf(settings, agents);
        if (environment.getPropertySources().get("rouse.yaml") instanceof MapPropertySource file) {
            PLACEHOLDER.matcher(file.getSource().values().toString()).results().forEach(found -> {
                read.add(found.group(1));
                read.add(found.group(1).toUpperCase(Locale.ROOT).replaceAll("[.-]", "_"));
            });
        }
    }

    /** Those of an earlier file stay, since their values are still in this process's environment. */
    public final void addThoseOf(Settings settings, DeclaredAgents declared) {
        read.addAll(declared.variables());
        settings.hooks().values().stream()
                .flatMap(hook -> Variables.REFERENCE
                        .matcher(hook.path("secret").asString(""))
                        .results())
                .forEach(found -> read.add(found.group(1)));
    }

    /** All but those that this transport's own declaration reads. */
    public Set<String> notFor(String agent, Via via) {
        Set<String> names = new HashSet<>(read);
        names.removeAll(agents.variablesOf(agent, via));
        return names;
    }
}
