package dev.rouse.startup;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.aot.AotDetector;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.core.SpringProperties;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.util.ClassUtils;

/**
 * Starts from the bean definitions that the build has generated (Spring AOT), unless a setting might call for others.
 * Then Spring scans and evaluates its conditions as usual.
 */
public final class PreparedBeans implements ApplicationListener<ApplicationEnvironmentPreparedEvent> {
    private static final String GENERATED = "dev.rouse.Rouse__ApplicationContextInitializer";
    private static final String BUILT_IN = "class path resource [application.yaml]";
    private static final List<String> SPRING_SECTIONS = List.of("spring.", "server.", "management.");
    private static final Set<String> CHOOSING_NO_BEANS = Set.of(
            "server.port",
            "server.address",
            "spring.application.pid",
            "spring.application.version",
            "spring.datasource.url",
            "spring.datasource.username",
            "spring.datasource.password");

    @Override
    public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
        ConfigurableEnvironment environment = event.getEnvironment();
        List<String> customized = environment.getPropertySources().stream()
                .filter(PreparedBeans::mayChooseBeans)
                .map(PropertySource::getName)
                .toList();
        if (Boolean.getBoolean(AbstractAotProcessor.AOT_PROCESSING)) {
            // The settings of whoever builds the jar must not end up in it.
            customized.forEach(
                    name -> environment.getPropertySources().replace(name, new MapPropertySource(name, Map.of())));
        } else if (customized.isEmpty() && ClassUtils.isPresent(GENERATED, null)) {
            SpringProperties.setFlag(AotDetector.AOT_ENABLED);
        }
    }

    static boolean mayChooseBeans(PropertySource<?> source) {
        return source instanceof EnumerablePropertySource<?> settings
                && !source.getName().contains(BUILT_IN)
                && Stream.of(settings.getPropertyNames())
                        .map(name -> name.toLowerCase(Locale.ROOT).replace('_', '.'))
                        .filter(name -> !CHOOSING_NO_BEANS.contains(name))
                        .anyMatch(name -> SPRING_SECTIONS.stream().anyMatch(name::startsWith));
    }
}
