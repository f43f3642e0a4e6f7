package dev.rouse.settings;

import dev.rouse.json.Json;
import java.util.List;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** Builds the {@link Settings} from rouse.yaml, overridden by the environment and the command line. */
class ConfigFileLoader implements EnvironmentPostProcessor {

    private static final List<String> LISTS =
            List.of("http.deny", "alerts.on", "defaults.may_send_to", "defaults.retry.backoff");
    private static final List<String> SINGLE_VALUES = List.of(
            "lease",
            "retention",
            "grace",
            "node",
            "retries.enabled",
            "alerts.to",
            "defaults.timeout",
            "defaults.rerun",
            "defaults.ttl",
            "defaults.retry.max_attempts",
            "defaults.retry.backoff.initial",
            "defaults.retry.backoff.multiplier",
            "defaults.retry.backoff.max");

    @Override
    public void postProcessEnvironment(ConfigurableEnvironment environment, SpringApplication application) {
        try {
            var locations =
                    Locations.of(environment.getProperty("rouse.data-dir"), environment.getProperty("rouse.config"));
            ConfigFile config = ConfigFile.at(locations);
            JsonNode undeclared = config.withoutDeclarations();
            override(config, new Binder(ConfigurationPropertySources.get(environment)));
            var settings = new Settings(locations, config.rouse(), undeclared);
            environment
                    .getPropertySources()
                    .addAfter(
                            StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME,
                            new MapPropertySource("rouse.yaml", config.others()));
            Binder.get(environment)
                    .bind("spring.datasource.url", String.class)
                    .ifBound(ConfigFileLoader::checkDatabaseUrl);
            application.addInitializers(context -> context.getBeanFactory().registerSingleton("settings", settings));
        } catch (StartFailure failure) {
            // Logging is not set up yet, so the failure is raised once it is.
            application.addInitializers(context -> {
                throw failure;
            });
        }
    }

    private static void override(ConfigFile config, Binder outside) {
        LISTS.forEach(name -> outside.bind(propertyName(name), Bindable.listOf(String.class))
                .ifBound(values -> config.put(name, Json.MAPPER.valueToTree(values))));
        SINGLE_VALUES.forEach(name -> outside.bind(propertyName(name), String.class)
                .ifBound(value -> config.put(name, StringNode.valueOf(value))));
    }

    private static void checkDatabaseUrl(String url) {
        if (!url.isBlank()) {
            var unused = DatabaseUrl.parse(url);
        }
    }

    private static String propertyName(String name) {
        return "rouse." + name.replace('_', '-');
    }
}
