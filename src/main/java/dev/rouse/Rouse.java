package dev.rouse;

import dev.rouse.commandline.RouseCommand;
import dev.rouse.commandline.terminal.Terminal;
import dev.rouse.failure.classifier.Classifier;
import dev.rouse.startup.IdleMemory;
import dev.rouse.startup.PreparedBeans;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.LazyInitializationExcludeFilter;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication(proxyBeanMethods = false)
public class Rouse {

    public static void main(String[] args) {
        if (RouseCommand.isMeant(args)) {
            System.exit(RouseCommand.execute(Terminal.ofProcess(), args));
        }
        var application = new SpringApplication(Rouse.class);
        PreparedBeans.install(application);
        IdleMemory.watch(application.run(args).getBean(MeterRegistry.class));
        // So that neither the start nor the first failure waits for the classifier's table.
        Classifier.rehearse();
    }

    /** Rouse's beans check settings and register jobs as they are made, so they are not lazy as libraries' are. */
    @Bean
    static LazyInitializationExcludeFilter ownBeansAtTheStart() {
        return (name, definition, type) -> type.getName().startsWith(Rouse.class.getPackageName());
    }
}
