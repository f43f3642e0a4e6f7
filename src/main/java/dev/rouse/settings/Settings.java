package dev.rouse.settings;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.json.Checks;
import dev.rouse.json.Json;
import dev.rouse.json.JsonErrors;
import dev.rouse.problem.Problem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The rouse.* settings, with their defaults. */
public final class Settings {

    // Link-local ranges, which hold most clouds' metadata services, and the metadata addresses outside them.
    private static final List<String> DEFAULT_DENY = List.of(
            "169.254.0.0/16",
            "fe80::/10",
            "fd00:ec2::254/128",
            "fd20:ce::254/128",
            "100.100.100.200/32",
            "168.63.129.16/32",
            "192.0.0.192/32");

    record Stated(
            @Nullable Duration lease,
            @Nullable Duration retention,
            @Nullable Duration grace,
            @Nullable String node,
            @Nullable Retries retries,
            @Nullable Http http,
            @Nullable Alerts alerts,
            @Nullable JsonNode defaults,
            @Nullable Map<String, JsonNode> agents,
            @Nullable Map<String, JsonNode> schedules,
            @Nullable Map<String, JsonNode> hooks) {
        Stated {
            if (lease != null && lease.compareTo(Duration.ofSeconds(1)) < 0) {
                throw Problem.invalid("lease", "must be at least 1s");
            }
            Checks.atMost("lease", lease, Duration.ofHours(1));
            if (retention != null && retention.isZero()) {
                throw Problem.invalid("retention", "must be longer than zero");
            }
            Checks.atMost("grace", grace, Checks.DAY);
            Checks.label("node", node);
        }
    }

    record Retries(@Nullable Boolean enabled) {}

    record Http(@Nullable List<String> deny) {
        Http {
            Checks.noNulls("deny", deny);
        }
    }

    record Alerts(@Nullable String to, @Nullable List<String> on) {
        Alerts {
            Checks.noNulls("on", on);
        }
    }

    private final Locations locations;
    private final Stated stated;
    private final JsonNode undeclared;

    /** @param undeclared what the file has besides agents, schedules and hooks */
    Settings(Locations locations, JsonNode rouse, JsonNode undeclared) {
        this.locations = locations;
        this.stated = checked(locations.configFile(), "rouse", () -> JsonErrors.read(rouse, Stated.class));
        this.undeclared = undeclared;
    }

    /** The file as it is now, with nothing overridden. */
    public static Settings read(Locations locations) {
        ConfigFile config = ConfigFile.at(locations);
        return new Settings(locations, config.rouse(), config.withoutDeclarations());
    }

    /** Whether the two files differ in what only a restart applies. */
    public boolean differsBeyondDeclarations(Settings other) {
        return !undeclared.equals(other.undeclared);
    }

    /** Parses the setting at {@code place}. A problem with it stops the start, with a message that names the setting. */
    public <T> T check(String place, Supplier<T> reading) {
        return checked(locations.configFile(), "rouse." + place, reading);
    }

    private static <T> T checked(Path file, String place, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (Problem problem) {
            throw new StartFailure(
                    (Files.exists(file) ? file + ": " : "") + problem.in(place).detail());
        }
    }

    /** A path as people type it, where a leading ~ is the home folder. */
    public static Path pathOf(String typed) {
        return Path.of((typed + "/").startsWith("~/") ? System.getProperty("user.home") + typed.substring(1) : typed);
    }

    public Path dataDir() {
        return locations.dataDir();
    }

    public Locations locations() {
        return locations;
    }

    public Duration lease() {
        return requireNonNullElse(stated.lease(), Duration.ofSeconds(15));
    }

    public Duration retention() {
        return requireNonNullElse(stated.retention(), Duration.ofDays(30));
    }

    public Duration grace() {
        return requireNonNullElse(stated.grace(), Duration.ofSeconds(30));
    }

    public Optional<String> nodeName() {
        return Optional.ofNullable(stated.node());
    }

    public boolean retriesEnabled() {
        return Optional.ofNullable(stated.retries()).map(Retries::enabled).orElse(true);
    }

    public List<String> deniedRanges() {
        return Optional.ofNullable(stated.http()).map(Http::deny).orElse(DEFAULT_DENY);
    }

    public boolean statesDeniedRanges() {
        return stated.http() != null;
    }

    public String alertsTo() {
        return Optional.ofNullable(stated.alerts()).map(Alerts::to).orElse("admin");
    }

    public Optional<List<String>> alertsOn() {
        return Optional.ofNullable(stated.alerts()).map(Alerts::on);
    }

    public JsonNode defaults() {
        return orEmpty(stated.defaults());
    }

    public Map<String, JsonNode> agents() {
        return byName(stated.agents());
    }

    public Map<String, JsonNode> schedules() {
        return byName(stated.schedules());
    }

    public Map<String, JsonNode> hooks() {
        return byName(stated.hooks());
    }

    private static Map<String, JsonNode> byName(@Nullable Map<String, JsonNode> section) {
        Map<String, JsonNode> specs = new LinkedHashMap<>(requireNonNullElse(section, Map.of()));
        specs.replaceAll((name, spec) -> orEmpty(spec));
        return specs;
    }

    private static JsonNode orEmpty(@Nullable JsonNode section) {
        return section == null || section.isNull() ? Json.MAPPER.createObjectNode() : section;
    }
}
