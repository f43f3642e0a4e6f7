package dev.rouse.transport;

import static dev.rouse.testing.Api.json;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.agent.Agents;
import dev.rouse.concurrent.MemoryBudget;
import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.Trigger;
import dev.rouse.delivery.queue.OpenDeliveries;
import dev.rouse.delivery.queue.StartedCall;
import dev.rouse.delivery.queue.Triggers;
import dev.rouse.testing.SocketRecipient;
import dev.rouse.testing.WithSender;
import dev.rouse.transport.http.CheckedDnsResolver;
import dev.rouse.transport.http.Connection;
import dev.rouse.transport.http.Connections;
import dev.rouse.transport.http.ProxySettings;
import dev.rouse.transport.http.Route;
import dev.rouse.transport.http.Router;
import dev.rouse.transport.http.Target;
import java.net.ProxySelector;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class HttpExchangeTest extends WithSender {

    private final CheckedDnsResolver resolver = new CheckedDnsResolver(List.of(), Runnable::run);

    @Test
    void aPooledConnectionThatClosesAfterItsLeaseIsReplacedWithinTheAttempt() throws Exception {
        var mayClose = new CompletableFuture<Void>();
        var closed = new CompletableFuture<Void>();
        try (var pool = new Connections(resolver);
                var server = new SocketRecipient(peer -> {
                    peer.readRequest().write("HTTP/1.1 204 OK||");
                    mayClose.join();
                    peer.socket.shutdownOutput();
                    peer.awaitClose();
                    closed.complete(null);
                })) {
            Route route = new Router(resolver, new ProxySettings(Map.of(), ProxySelector.getDefault()))
                    .route(Target.of(server.url()))
                    .join();
            post(server, () -> pool.lease(route));
            Connection stale = pool.lease(route).get(30, SECONDS);
            assertThat(stale.isReused()).isTrue();
            mayClose.complete(null);
            closed.get(30, SECONDS);
            var first = new AtomicBoolean(true);

            Outcome outcome = post(
                    server,
                    () -> first.getAndSet(false) ? CompletableFuture.completedFuture(stale) : pool.lease(route));

            assertThat(outcome).isInstanceOf(Outcome.Succeeded.class);
            assertThat(server.connections()).isEqualTo(2);
            assertThat(server.heads()).hasSize(2);
        }
    }

    private Outcome post(SocketRecipient to, Supplier<CompletableFuture<Connection>> pool) throws Exception {
        var exchange = new HttpExchange(
                attemptAt(to),
                new HttpCall(Target.of(to.url()).request("POST"), new byte[0]),
                new OutputMemory(rouse.bean(MemoryBudget.class), MemoryBudget.Use.HTTP_REPLIES),
                Runnable::run,
                rouse.bean(DatabaseClock.class));
        exchange.send(pool);
        return exchange.end().get(30, SECONDS).orElseThrow();
    }

    /** Of a delivery that Rouse itself will not start. */
    private Attempt attemptAt(SocketRecipient to) {
        String name = admin.newAgent(json("{'transport': {'type': 'http', 'url': '%s'}}", to.url()));
        UUID id = UUID.fromString(send(name, "'delay': '300d'"));
        OpenDelivery delivery =
                rouse.bean(OpenDeliveries.class).find(List.of(id)).get(0);
        Trigger trigger = rouse.bean(Triggers.class).find(delivery.triggerId()).orElseThrow();
        Call call = Call.of(new StartedCall(delivery, trigger, List.of()), sender, name, null);
        return new Attempt(
                delivery,
                rouse.bean(Agents.class).require(name),
                call,
                trigger.origin().trace());
    }
}
