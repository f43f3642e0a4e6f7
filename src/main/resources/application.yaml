server:
  address: 127.0.0.1
  tomcat:
    max-keep-alive-requests: -1
    accept-count: 1024

spring:
  application.name: rouse
  main.banner-mode: "off"
  jpa:
    open-in-view: false
    hibernate.ddl-auto: validate
  mvc:
    # Above the longest wait, which ends itself.
    async.request-timeout: 75s
    publish-request-handled-events: false
    formcontent.filter.enabled: false
  servlet.multipart.enabled: false
  lifecycle.timeout-per-shutdown-phase: 5s
  autoconfigure.exclude:
    - org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration
    - org.springframework.boot.security.autoconfigure.web.servlet.SecurityFilterAutoConfiguration
    - org.springframework.boot.micrometer.observation.autoconfigure.ObservationAutoConfiguration
    - org.springframework.boot.webmvc.autoconfigure.WebMvcObservationAutoConfiguration
  ai.mcp.server:
    name: rouse
    protocol: STATELESS
    annotation-scanner.enabled: false

management:
  endpoints.web.exposure.include: health, prometheus
  endpoint.health:
    probes.enabled: true
    group.readiness.include: readinessState, db

logging.level:
  root: warn
  dev.rouse: info
  dev.rouse.Rouse: warn
  org.springdoc: error
  # Rouse says once that the database is away; these would say it for every connection.
  com.zaxxer.hikari: error
  org.hibernate.orm.jdbc.error: "off"

gg.jte.use-precompiled-templates: true
