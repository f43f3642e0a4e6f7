package dev.rouse.web;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Executor;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jetty.ConfigurableJettyWebServerFactory;
import org.springframework.boot.jetty.autoconfigure.JettyServerProperties;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;

/** The server's threads, on which a request may block. */
@Component
public class RequestThreads implements WebServerFactoryCustomizer<ConfigurableJettyWebServerFactory> {
    private static final class Pool extends QueuedThreadPool {
        Pool(JettyServerProperties.Threads settings) {
            super(settings.getMax(), settings.getMin(), (int)
                    settings.getIdleTimeout().toMillis());
            // Handing the selector from thread to thread costs more than queuing each request.
            setReservedThreads(0);
        }

        /** After a reply, a connection asks for a thread to read its next request. That never blocks, so it needs none. */
        @Override
        public void execute(Runnable job) {
            if (job instanceof Connection) {
                job.run();
            } else {
                super.execute(job);
            }
        }
    }

    private final JettyServerProperties settings;
    private volatile @Nullable Pool pool;

    RequestThreads(JettyServerProperties settings) {
        this.settings = settings;
    }

    /** A management port has a second server, which is customized later. */
    @Override
    public void customize(ConfigurableJettyWebServerFactory factory) {
        var created = new Pool(settings.getThreads());
        factory.setThreadPool(created);
        if (pool == null) {
            pool = created;
        }
    }

    public Executor executor() {
        return requireNonNull(pool);
    }

    int waiting() {
        Pool current = pool;
        return current == null ? 0 : current.getQueueSize();
    }
}
