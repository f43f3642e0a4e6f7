package dev.rouse.api;

import java.time.Duration;
import java.time.Instant;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ContextHandler;
import org.springframework.boot.jetty.JettyServerCustomizer;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.convert.converter.Converter;
import org.springframework.core.convert.converter.ConverterFactory;
import org.springframework.format.FormatterRegistry;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import tools.jackson.databind.json.JsonMapper;

@Configuration(proxyBeanMethods = false)
class ApiConfiguration implements WebMvcConfigurer {

    private static final int ACCEPT_QUEUE = 1024;

    @Bean
    JsonMapper jsonMapper() {
        return Json.MAPPER;
    }

    @Bean
    FilterRegistrationBean<BodyLimit> bodyLimit() {
        return new FilterRegistrationBean<>(new BodyLimit());
    }

    @Bean
    JettyServerCustomizer server() {
        return server -> {
            server.setErrorHandler(new ServerErrors());
            server.getDescendant(ContextHandler.class).setErrorHandler(new ServerErrors());
            for (Connector connector : server.getConnectors()) {
                HttpConfiguration http = connector
                        .getConnectionFactory(HttpConnectionFactory.class)
                        .getHttpConfiguration();
                // The cache of a connection's headers takes 100 KB, and thousands of connections may be open.
                http.setHeaderCacheSize(0);
                ((ServerConnector) connector).setAcceptQueueSize(ACCEPT_QUEUE);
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
                return word -> Words.parse(word, type);
            }
        });
    }
}
