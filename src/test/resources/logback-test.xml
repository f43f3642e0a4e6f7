<configuration>
  <include resource="org/springframework/boot/logging/logback/defaults.xml"/>
  <include resource="org/springframework/boot/logging/logback/console-appender.xml"/>
  <!-- Without Docker it logs an error, though the tests then just use the embedded PostgreSQL. -->
  <logger name="org.testcontainers" level="off"/>
  <root level="warn">
    <appender-ref ref="CONSOLE"/>
  </root>
</configuration>
