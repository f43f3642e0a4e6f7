package dev.rouse.transport.http;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rouse.testing.SocketRecipient;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.Message;
import org.apache.hc.core5.http.nio.entity.DiscardingEntityConsumer;
import org.apache.hc.core5.http.nio.support.BasicClientExchangeHandler;
import org.apache.hc.core5.http.nio.support.BasicRequestProducer;
import org.apache.hc.core5.http.nio.support.BasicResponseConsumer;
import org.junit.jupiter.api.Test;

class ConnectionsTest {

    @Test
    void afterAnErrorKillsAnIoThreadItsExchangesFailAndNewOnesSucceed() throws Exception {
        try (var answering = new SocketRecipient(peer -> peer.readRequest().write("HTTP/1.1 204 OK||"));
                var hanging = new SocketRecipient(peer -> peer.readRequest().awaitClose());
                var connections = new Connections(new CheckedDnsResolver(List.of(), Runnable::run))) {
            CompletableFuture<Integer> stranded = post(connections, hanging, status -> {});
            var ioThread = new CompletableFuture<Thread>();
            var unused = post(connections, answering, status -> {
                Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> ioThread.complete(thread));
                throw new OutOfMemoryError("thrown by the test");
            });
            ioThread.get(30, SECONDS).join();

            assertThat(post(connections, answering, status -> {}).get(30, SECONDS))
                    .isEqualTo(204);
            assertThatThrownBy(() -> stranded.get(30, SECONDS)).isInstanceOf(ExecutionException.class);
        }
    }

    private static CompletableFuture<Integer> post(
            Connections connections, SocketRecipient to, Consumer<Integer> onIoThread) throws Exception {
        Target target = Target.of(to.url());
        var status = new CompletableFuture<Integer>();
        var callback = new FutureCallback<Message<HttpResponse, Void>>() {
            @Override
            public void completed(Message<HttpResponse, Void> reply) {
                onIoThread.accept(reply.getHead().getCode());
                status.complete(reply.getHead().getCode());
            }

            @Override
            public void failed(Exception failure) {
                status.completeExceptionally(failure);
            }

            @Override
            public void cancelled() {
                failed(new IllegalStateException("canceled"));
            }
        };
        connections
                .lease(target.direct())
                .get(30, SECONDS)
                .execute(
                        new BasicClientExchangeHandler<>(
                                new BasicRequestProducer(target.request("POST"), null),
                                new BasicResponseConsumer<>(new DiscardingEntityConsumer<Void>()),
                                callback),
                        HttpClientContext.create());
        return status;
    }
}
