package dev.rouse.web;

import static java.util.Objects.requireNonNull;

import dev.rouse.concurrent.MemoryBudget;
import dev.rouse.json.Durations;
import dev.rouse.json.EnumNames;
import dev.rouse.json.Json;
import dev.rouse.json.Times;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.ServerConnector;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.jetty.JettyServerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.convert.converter.Converter;
import org.springframework.core.convert.converter.ConverterFactory;
import org.springframework.format.FormatterRegistry;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.json.JsonMapper;

@Configuration(proxyBeanMethods = false)
class ApiConfiguration implements WebMvcConfigurer {

    private static final int ACCEPT_QUEUE = 1024;

    @Bean
    JsonMapper jsonMapper() {
        return Json.MAPPER;
    }

    /**
     * Puts the API's handlers first. Nearly every request is for a controller, not the actuator. Bodies are always JSON:
     * content negotiation is slow, and a 406 after the work is done would lose a key that is shown only once.
     */
    @Bean
    static BeanPostProcessor apiFirst(ObjectProvider<ReplyMemory> replyMemory) {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                if (bean.getClass() == RequestMappingHandlerMapping.class) {
                    var mapping = (RequestMappingHandlerMapping) bean;
                    mapping.setOrder(Ordered.HIGHEST_PRECEDENCE);
                    // Spring finds a parameter's name on first use, and of two first requests at once, one may get
                    // none.
                    mapping.getHandlerMethods().values().stream()
                            .flatMap(method -> Stream.of(method.getMethodParameters()))
                            .forEach(parameter -> requireNonNull(parameter.getParameterName()));
                } else if (bean instanceof RequestMappingHandlerAdapter adapter) {
                    adapter.setArgumentResolvers(ahead(
                            List.of(
                                    new RequestBodyReader(),
                                    new OptionalParameters.InQuery(),
                                    new OptionalParameters.InHeaders()),
                            adapter.getArgumentResolvers()));
                    adapter.setReturnValueHandlers(ahead(
                            List.of(new ResponseWriter(replyMemory.getObject())), adapter.getReturnValueHandlers()));
                }
                return bean;
            }
        };
    }

    private static <T> List<T> ahead(List<T> first, @Nullable List<T> others) {
        return Stream.concat(first.stream(), requireNonNull(others).stream()).toList();
    }

    @Bean
    JettyServerCustomizer server(MemoryBudget budget, DirectRoutes routes, LoadShedding shedding, ReplyMemory replies) {
        // A management port has a second server, which is customized later and has no part of the API.
        var unserved = new AtomicReference<>(routes);
        return server -> {
            var router = new RequestRouter(unserved.getAndSet(new DirectRoutes()), shedding, replies);
            server.insertHandler(new RequestBodies(budget, router));
            server.setErrorHandler(new ServerErrors());
            for (Connector connector : server.getConnectors()) {
                HttpConfiguration http = connector
                        .getConnectionFactory(HttpConnectionFactory.class)
                        .getHttpConfiguration();
                // The cache of a connection's headers takes 100 KB, and thousands of connections may be open.
                http.setHeaderCacheSize(0);
                http.addCustomizer(ServerErrors::refuseTrace);
                ((ServerConnector) connector).setAcceptQueueSize(ACCEPT_QUEUE);
            }
        };
    }

    /** Spring Boot gives the context an error handler of its own, so this one is set afterwards. */
    @Bean
    ServletContextListener errorsInFilters() {
        return new ServletContextListener() {
            @Override
            public void contextInitialized(ServletContextEvent event) {
                ServletContextHandler.getServletContextHandler(event.getServletContext())
                        .setErrorHandler(new ServerErrors());
            }
        };
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(new KnownParameters());
    }

    @Override
    public void addFormatters(FormatterRegistry registry) {
        registry.addConverter(String.class, Duration.class, Durations::parse);
        registry.addConverter(String.class, Instant.class, Times::parse);
        registry.addConverterFactory(new ConverterFactory<String, Enum<?>>() {
            @Override
            public <T extends Enum<?>> Converter<String, T> getConverter(Class<T> type) {
                return word -> EnumNames.parse(word, type);
            }
        });
    }
}
