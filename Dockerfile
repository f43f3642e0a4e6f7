FROM eclipse-temurin:17-jdk-noble AS build
WORKDIR /build
COPY . .
RUN --mount=type=cache,target=/root/.m2 ./mvnw -B -q -Dmaven.test.skip=true package

FROM eclipse-temurin:17-jre-noble
# curl runs the health check. tini reaps the orphans of commands, which a JVM as process 1 would not.
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl tini \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 rouse \
    && useradd --uid 10001 --gid rouse --create-home rouse \
    && install -d -o rouse -g rouse -m 0700 /data
COPY --from=build /build/target/rouse.jar /opt/rouse.jar

USER 10001:10001
WORKDIR /home/rouse
ENV ROUSE_DATA_DIR=/data \
    SERVER_ADDRESS=0.0.0.0 \
    SERVER_PORT=8080
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD curl --fail --silent --noproxy '*' "http://127.0.0.1:${SERVER_PORT}/actuator/health" || exit 1
ENTRYPOINT ["tini", "--", "java", "-jar", "/opt/rouse.jar"]
