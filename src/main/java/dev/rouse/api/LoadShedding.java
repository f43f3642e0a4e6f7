package dev.rouse.api;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.coyote.ProtocolHandler;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.tomcat.TomcatProtocolHandlerCustomizer;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/** Turns new work away, cheaply, while many requests wait for a thread. Reads and reports are still served. */
@Component
@Order(-1)
class LoadShedding implements Filter, TomcatProtocolHandlerCustomizer<ProtocolHandler> {

    private static final int MAX_WAITING = 2_000;
    private static final Set<String> INTAKE = Set.of("/api/v1/triggers", "/api/v1/triggers/batch", "/api/v1/workflows");

    private final AtomicReference<@Nullable ProtocolHandler> server = new AtomicReference<>();

    @Override
    public void customize(ProtocolHandler protocol) {
        server.compareAndSet(null, protocol);
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (isSaturated()
                && request instanceof HttpServletRequest http
                && http.getMethod().equals("POST")
                && INTAKE.contains(http.getServletPath())) {
            Problems.write(Problem.saturated(), (HttpServletResponse) response);
        } else {
            chain.doFilter(request, response);
        }
    }

    private boolean isSaturated() {
        ProtocolHandler protocol = server.get();
        return protocol != null
                && protocol.getExecutor() instanceof ThreadPoolExecutor threads
                && threads.getQueue().size() > MAX_WAITING;
    }
}
