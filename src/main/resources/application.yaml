server:
  address: 127.0.0.1
  jetty:
    connection-idle-timeout: 90s
    max-connections: 10000

spring:
  application.name: rouse
  main:
    banner-mode: "off"
    # For the libraries' beans. Rouse's own are made at the start.
    lazy-initialization: true
  # Generating them would start Hibernate during the build.
  aot.repositories.enabled: false
  # Hibernate starts beside the other beans, and the start waits for it.
  data.jpa.repositories.bootstrap-mode: deferred
  jpa:
    open-in-view: false
    hibernate.ddl-auto: validate
    properties.hibernate:
      jdbc.batch_size: 100
      query.in_clause_parameter_padding: true
  mvc:
    publish-request-handled-events: false
    servlet.load-on-startup: 1
    formcontent.filter.enabled: false
  servlet.multipart.enabled: false
  lifecycle.timeout-per-shutdown-phase: 5s
  autoconfigure.exclude:
    - org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration
    - org.springframework.boot.security.autoconfigure.web.servlet.SecurityFilterAutoConfiguration
    - org.springframework.boot.micrometer.observation.autoconfigure.ObservationAutoConfiguration
    - org.springframework.boot.webmvc.autoconfigure.WebMvcObservationAutoConfiguration
    - org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration
    # Unused, and each would slow the start.
    - org.springframework.boot.autoconfigure.aop.AopAutoConfiguration
    - org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration
    - org.springframework.boot.data.autoconfigure.metrics.DataRepositoryMetricsAutoConfiguration
    - org.springframework.boot.data.autoconfigure.web.DataWebAutoConfiguration
    - org.springframework.boot.jdbc.autoconfigure.DataSourceInitializationAutoConfiguration
    - org.springframework.boot.persistence.autoconfigure.PersistenceExceptionTranslationAutoConfiguration
    - org.springframework.boot.transaction.jta.autoconfigure.JtaAutoConfiguration
    # Its filter runs on every check of a log level, dozens of times in a request.
    - org.springframework.boot.micrometer.metrics.autoconfigure.logging.logback.LogbackMetricsAutoConfiguration

management:
  endpoints.web.exposure.include: health, prometheus
  endpoint.health:
    probes.enabled: true
    group.readiness.include: readinessState, db
    group.liveness.include: livenessState, jobs

logging.pattern.console: "%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5p %m%n%wEx"
logging.level:
  root: warn
  dev.rouse: info
  dev.rouse.Rouse: warn
  # It warns of clients' mistakes, which the clients are told of.
  io.modelcontextprotocol: error
  # Rouse says once that the database is away; these would say it for every connection.
  com.zaxxer.hikari: error
  org.hibernate.orm.jdbc.error: "off"
  com.github.benmanes.caffeine.cache.LocalAsyncCache: error
  org.springframework.transaction.support.TransactionTemplate: "off"
  # Their chain of bean names would bury the short message of a failed start.
  org.springframework.boot.web.server.servlet.context.AnnotationConfigServletWebServerApplicationContext: error
  org.springframework.boot.web.server.servlet.context.ServletWebServerApplicationContext: error

gg.jte.use-precompiled-templates: true
