package dev.rouse.transport;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;
import org.springframework.web.util.UriComponentsBuilder;

/** The URL at which programs on this machine reach this node. */
@Component
public class OwnAddress {

    private static final List<String> ALL_ADDRESSES = List.of("", "0.0.0.0", "::");

    private final Environment environment;

    OwnAddress(Environment environment) {
        this.environment = environment;
    }

    public String url() {
        String address = environment.getProperty("server.address", "");
        return UriComponentsBuilder.newInstance()
                .scheme(
                        Stream.of("bundle", "key-store", "certificate")
                                        .anyMatch(key -> environment.containsProperty("server.ssl." + key))
                                ? "https"
                                : "http")
                .host(
                        ALL_ADDRESSES.contains(address)
                                ? "127.0.0.1"
                                : address.contains(":") ? "[" + address + "]" : address)
                .port(environment.getProperty("local.server.port"))
                .path(environment.getProperty("server.servlet.context-path", ""))
                .build()
                .toString();
    }
}
