package dev.rouse.bench.load;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeUnit;
import org.apache.hc.client5.http.classic.HttpClient;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A blocking client of one node under one key, for setting up and for calls outside the hot path. */
public record Api(int port, String key) {
    private static final int CONNECTIONS = 256;
    private static final HttpClient CLIENT = HttpClients.custom()
            .disableAutomaticRetries()
            .disableContentCompression()
            .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                    .setMaxConnPerRoute(CONNECTIONS)
                    .setMaxConnTotal(CONNECTIONS)
                    .setDefaultConnectionConfig(ConnectionConfig.custom()
                            .setSocketTimeout(90, TimeUnit.SECONDS)
                            .setValidateAfterInactivity(1, TimeUnit.SECONDS)
                            .build())
                    .build())
            .build();

    public Api as(String otherKey) {
        return new Api(port, otherKey);
    }

    public String url(String path) {
        return "http://127.0.0.1:" + port + path;
    }

    public JsonNode get(String path) {
        return json(ClassicRequestBuilder.get(url("/api/v1" + path)));
    }

    public JsonNode post(String path, String json) {
        return json(ClassicRequestBuilder.post(url("/api/v1" + path)).setEntity(json, ContentType.APPLICATION_JSON));
    }

    public void put(String path, String json) {
        json(ClassicRequestBuilder.put(url("/api/v1" + path)).setEntity(json, ContentType.APPLICATION_JSON));
    }

    public void putAgent(String name, String json) {
        put("/agents/" + name, json);
    }

    /** {@code moreFields} is empty, or JSON fields with a comma before each. */
    public void putHttpAgent(String name, String url, String moreFields) {
        putAgent(name, "{\"transport\":{\"type\":\"http\",\"url\":\"" + url + "\"}" + moreFields + "}");
    }

    public String newKey(String agent) {
        return post("/agents/" + agent + "/keys", "{}").required("key").asString();
    }

    /** Calls an MCP tool and answers its result, or throws if it reports an error. */
    public JsonNode callTool(String name, String arguments) {
        String call = """
                {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "%s", "arguments": %s}}
                """.formatted(name, arguments);
        JsonNode answer = json(ClassicRequestBuilder.post(url("/mcp"))
                .addHeader("Accept", "application/json, text/event-stream")
                .setEntity(call, ContentType.APPLICATION_JSON));
        if (answer.has("error") || answer.at("/result/isError").asBoolean(false)) {
            throw new UncheckedIOException(new IOException(name + " answered " + answer));
        }
        return answer.at("/result/structuredContent");
    }

    public boolean isHealthy() {
        try {
            send(ClassicRequestBuilder.get(url("/actuator/health")));
            return true;
        } catch (UncheckedIOException notYet) {
            return false;
        }
    }

    private JsonNode json(ClassicRequestBuilder request) {
        return JsonMapper.shared().readTree(send(request.addHeader("Authorization", "Bearer " + key)));
    }

    /** Answers the body of a 2xx, and throws on anything else. Cookies are kept, and redirects followed. */
    public static String send(ClassicRequestBuilder request) {
        try {
            return CLIENT.execute(request.build(), response -> {
                String body = response.getEntity() == null ? "" : EntityUtils.toString(response.getEntity());
                if (response.getCode() >= 300) {
                    throw new IOException("%s %s answered %d: %s"
                            .formatted(request.getMethod(), request.getPath(), response.getCode(), body));
                }
                return body;
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
