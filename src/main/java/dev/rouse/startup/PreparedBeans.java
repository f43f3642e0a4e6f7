package dev.rouse.startup;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.aot.AotDetector;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.core.SpringProperties;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.util.ClassUtils;
import org.springframework.web.context.support.StandardServletEnvironment;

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

    private PreparedBeans() {}

    public static void install(SpringApplication application) {
        if (Boolean.getBoolean(AbstractAotProcessor.AOT_PROCESSING)) {
            // The variables of whoever builds the jar must neither end up in it nor fail the build.
            var environment = new StandardServletEnvironment();
            String variables = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
            environment.getPropertySources().replace(variables, new MapPropertySource(variables, Map.of()));
            application.setEnvironment(environment);
        } else {
            application.addListeners(new PreparedBeans());
        }
    }

    @Override
    public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
        boolean customized =
                event.getEnvironment().getPropertySources().stream().anyMatch(PreparedBeans::mayChooseBeans);
        if (!customized && runsFromJar() && ClassUtils.isPresent(GENERATED, null)) {
            SpringProperties.setFlag(AotDetector.AOT_ENABLED);
        }
    }

    // Beside loose classes, as in an IDE, the generated ones may be those of an earlier build.
    private static boolean runsFromJar() {
        return PreparedBeans.class.getPackage().getImplementationVersion() != null;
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
