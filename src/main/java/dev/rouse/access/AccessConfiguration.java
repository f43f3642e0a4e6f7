package dev.rouse.access;

import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class AccessConfiguration {

    @Bean
    FilterRegistrationBean<BearerFilter> bearerFilter(Authenticator authenticator) {
        var registration = new FilterRegistrationBean<>(new BearerFilter(authenticator));
        registration.addUrlPatterns("/api/*", "/mcp/*", "/actuator/*");
        registration.setOrder(0);
        return registration;
    }
}
