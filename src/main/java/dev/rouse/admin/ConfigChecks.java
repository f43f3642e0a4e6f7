package dev.rouse.admin;

import dev.rouse.agent.DeclaredAgents;
import dev.rouse.agent.Policies;
import dev.rouse.delivery.alert.Alerts;
import dev.rouse.hook.Hooks;
import dev.rouse.schedule.Schedules;
import dev.rouse.settings.Settings;
import dev.rouse.transport.http.CheckedDnsResolver;
import java.util.List;

/** Refuses the mistakes in rouse.yaml that a start would, as far as they show without the database. */
public final class ConfigChecks {

    private ConfigChecks() {}

    /** Returns the file's agents. */
    public static DeclaredAgents check(Settings settings) {
        var declared = new DeclaredAgents(settings);
        // Each of these refuses the mistakes in its own settings.
        var unused = List.of(new Policies(settings), Alerts.enabledIn(settings));
        if (settings.statesDeniedRanges()) {
            settings.check("http.deny", () -> new CheckedDnsResolver(settings.deniedRanges(), Runnable::run));
        }
        Schedules.check(settings);
        Hooks.check(settings);
        return declared;
    }
}
