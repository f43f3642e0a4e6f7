package dev.rouse.transport;

import static java.util.Objects.requireNonNullElse;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** The URL at which programs on this machine reach this node. */
@Component
public class OwnAddress {

    private final ServerProperties server;
    private final Environment environment;

    OwnAddress(ServerProperties server, Environment environment) {
        this.server = server;
        this.environment = environment;
    }

    public String url() {
        return "%s://%s:%s%s"
                .formatted(
                        Ssl.isEnabled(server.getSsl()) ? "https" : "http",
                        host(),
                        environment.getProperty("local.server.port"),
                        requireNonNullElse(server.getServlet().getContextPath(), ""));
    }

    private String host() {
        InetAddress address = server.getAddress();
        if (address == null || address.isAnyLocalAddress()) {
            return "127.0.0.1";
        }
        String host = new InetSocketAddress(address, 0).getHostString();
        return host.contains(":") ? "[" + host + "]" : host;
    }
}
