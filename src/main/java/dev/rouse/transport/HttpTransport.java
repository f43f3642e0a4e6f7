package dev.rouse.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.rouse.agent.RequestShape;
import dev.rouse.agent.Transport;
import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.concurrent.MemoryBudget;
import dev.rouse.database.DatabaseClock;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.settings.Settings;
import dev.rouse.transport.http.CheckedDnsResolver;
import dev.rouse.transport.http.Connection;
import dev.rouse.transport.http.Connections;
import dev.rouse.transport.http.ProxySettings;
import dev.rouse.transport.http.Router;
import dev.rouse.transport.http.Target;
import java.net.ProxySelector;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hc.core5.http.message.BasicHttpRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/** Sends signed calls. */
@Component
public class HttpTransport implements AutoCloseable {

    /** @param fixed null unless the call goes as it is to one URL */
    private record Prepared(RequestShape shape, @Nullable Target fixed) {

        static Prepared of(Transport.Http transport) {
            RequestShape shape = transport.shape();
            return new Prepared(shape, shape.isPlain() ? Target.of(transport.url()) : null);
        }
    }

    // By identity, so that an entry goes when its agent changes or leaves the cache of agents.
    private final LoadingCache<Transport.Http, Prepared> prepared =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(Prepared::of);
    private final ExecutorService resolvers =
            Executors.newCachedThreadPool(new CustomizableThreadFactory("rouse-dns-"));
    private final ExecutorService judges = Executors.newFixedThreadPool(
            Runtime.getRuntime().availableProcessors(), new CustomizableThreadFactory("rouse-http-reply-"));
    private final Router router;
    private final Connections connections;
    private final MemoryBudget budget;
    private final DatabaseClock clock;

    HttpTransport(Settings settings, MemoryBudget budget, DatabaseClock clock, BackgroundJobs jobs) {
        this.budget = budget;
        this.clock = clock;
        var resolver = settings.check("http.deny", () -> new CheckedDnsResolver(settings.deniedRanges(), resolvers));
        this.router = new Router(resolver, new ProxySettings(System.getenv(), ProxySelector.getDefault()));
        this.connections = new Connections(resolver);
        jobs.adaptive(Duration.ofSeconds(5), "connections", connections::closeIdle);
    }

    /** The heap that a call's connection takes. */
    public static long connectionMemory(Transport.Http transport) {
        return Connection.memory(transport.url().regionMatches(true, 0, "https", 0, "https".length()));
    }

    public Exchange post(Attempt attempt, Transport.Http transport) {
        Prepared known = prepared.get(transport);
        Target fixed = known.fixed();
        return fixed == null
                ? sendShaped(attempt, transport, known.shape())
                : send(attempt, transport, fixed, Map.of(), Json.MAPPER.writeValueAsBytes(attempt.call()));
    }

    private Exchange sendShaped(Attempt attempt, Transport.Http transport, RequestShape shape) {
        RawJson call = RawJson.of(attempt.call());
        RequestShape.Filled filled;
        try {
            filled = shape.fill(call);
        } catch (Problem problem) {
            return new UnsentCall(attempt, problem);
        }
        byte[] body = filled.body().getBytes(UTF_8);
        Exchange exchange = send(attempt, transport, Target.of(filled.url()), filled.headers(), body);
        // The attempt's slot covers the call once. A template may repeat its parts.
        int excess = body.length - call.text().length();
        if (excess > OutputMemory.SMALL_BYTES) {
            MemoryBudget.Lease lease = budget.lease(MemoryBudget.Use.CALLS);
            lease.resize(excess);
            var unused = exchange.end().whenComplete((outcome, fault) -> lease.close());
        }
        return exchange;
    }

    private Exchange send(
            Attempt attempt, Transport.Http transport, Target target, Map<String, String> filledHeaders, byte[] body) {
        BasicHttpRequest request = request(attempt, transport, target, body);
        filledHeaders.forEach(request::setHeader);
        var memory = new OutputMemory(budget, MemoryBudget.Use.HTTP_REPLIES);
        var exchange = new HttpExchange(attempt, new HttpCall(request, body), memory, judges, clock);
        var unused = router.route(target)
                .thenAccept(route -> {
                    route.address(request);
                    exchange.send(() -> connections.lease(route));
                })
                .exceptionally(failure -> {
                    exchange.failedToConnect(failure);
                    return null;
                });
        return exchange;
    }

    private BasicHttpRequest request(Attempt attempt, Transport.Http transport, Target target, byte[] body) {
        BasicHttpRequest request = target.request(transport.methodOrDefault().name());
        String id = attempt.call().idempotencyKey().toString();
        Instant now = clock.instant();
        request.addHeader("User-Agent", "Rouse");
        request.addHeader("webhook-id", id);
        request.addHeader("webhook-timestamp", now.getEpochSecond());
        request.addHeader("webhook-signature", attempt.agent().secrets().sign(id, now, body));
        attempt.trace().headers().forEach(request::addHeader);
        if (transport.headers() != null) {
            transport.headers().forEach(request::setHeader);
        }
        return request;
    }

    @Override
    public void close() {
        connections.close();
        resolvers.shutdownNow();
        judges.shutdownNow();
    }
}
