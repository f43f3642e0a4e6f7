package dev.rouse.dashboard;

import org.springframework.boot.web.servlet.DelegatingFilterProxyRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class DashboardSecurity {

    /** Sessions and CSRF are for the pages alone. The API checks bearer keys, and pays for none of this. */
    @Bean
    DelegatingFilterProxyRegistrationBean pagesOnly() {
        var registration = new DelegatingFilterProxyRegistrationBean("springSecurityFilterChain");
        registration.addUrlPatterns("", "/login", "/logout", "/ui/*");
        return registration;
    }
}
