package dev.rouse.admin;

import dev.rouse.settings.LocalAddresses;
import dev.rouse.settings.Settings;
import dev.rouse.transport.OwnAddress;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Leaves this node's address in the data folder, where the subcommands find it. */
@Component
class AddressAnnouncer implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(AddressAnnouncer.class);

    private final LocalAddresses addresses;
    private final OwnAddress address;
    private final Path configFile;
    private volatile Closeable announcement = () -> {};

    AddressAnnouncer(Settings settings, OwnAddress address) throws IOException {
        this.addresses = new LocalAddresses(settings.locations().addresses());
        this.address = address;
        this.configFile = settings.locations().configFile();
        addresses.create();
    }

    @EventListener(ApplicationStartedEvent.class)
    void announce() {
        try {
            announcement = addresses.announce(address.url(), configFile);
        } catch (IOException e) {
            // Rouse serves all the same.
            log.warn(
                    "Subcommands will need ROUSE_URL, since {} cannot be written: {}",
                    addresses.folder(),
                    e.toString());
        }
    }

    @Override
    public void close() throws IOException {
        announcement.close();
    }
}
