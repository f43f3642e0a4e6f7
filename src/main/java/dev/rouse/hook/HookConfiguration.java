package dev.rouse.hook;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.function.SingletonSupplier;

@Configuration(proxyBeanMethods = false)
class HookConfiguration {

    @Bean
    ServletRegistrationBean<HookServlet> hookServlet(ObjectProvider<HookIntake> intake) {
        // Servlets are made while the server starts, which is too early to open the database.
        return new ServletRegistrationBean<>(
                new HookServlet(SingletonSupplier.of(intake::getObject)), HookServlet.PATH + "*");
    }
}
