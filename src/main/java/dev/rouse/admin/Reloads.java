package dev.rouse.admin;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.agent.DeclaredAgents;
import dev.rouse.agent.ReferencedVariables;
import dev.rouse.cluster.Membership;
import dev.rouse.database.AfterCommit;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.problem.Problem;
import dev.rouse.settings.Settings;
import dev.rouse.settings.StartFailure;
import dev.rouse.source.DeclaredSources;
import dev.rouse.transport.CommandTransport;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** Applies the agents, schedules and hooks of this node's rouse.yaml as it is now, all or none. */
@Service
class Reloads {

    private static final Logger log = LoggerFactory.getLogger(Reloads.class);

    private final Settings atStart;
    private final DeclaredAgents declaredAgents;
    private final DeclaredSources declaredSources;
    private final ReferencedVariables variables;
    private final AgentAdministration administration;
    private final Agents agents;
    private final Membership membership;
    private final RetryingTransactions transactions;
    private Settings applied;

    Reloads(
            Settings settings,
            DeclaredAgents declaredAgents,
            DeclaredSources declaredSources,
            ReferencedVariables variables,
            AgentAdministration administration,
            Agents agents,
            Membership membership,
            RetryingTransactions transactions) {
        this.atStart = settings;
        this.applied = settings;
        this.declaredAgents = declaredAgents;
        this.declaredSources = declaredSources;
        this.variables = variables;
        this.administration = administration;
        this.agents = agents;
        this.membership = membership;
        this.transactions = transactions;
    }

    synchronized Reloaded reload(Caller caller) {
        caller.requireAdmin();
        try {
            Settings file = Settings.read(atStart.locations());
            DeclaredAgents declared = ConfigChecks.check(file);
            store(file, declared);
            // In this order, so that no command inherits a variable that only the new file reads.
            variables.addThoseOf(file, declared);
            declaredAgents.replaceWith(declared);
            membership.redeclare();
            var reloaded = new Reloaded(
                    membership.startingNode().nodeName(),
                    Reloaded.Changes.between(applied.agents(), file.agents()),
                    Reloaded.Changes.between(applied.schedules(), file.schedules()),
                    Reloaded.Changes.between(applied.hooks(), file.hooks()),
                    file.differsBeyondDeclarations(atStart));
            applied = file;
            log.info("Reloaded {}", file.locations().configFile());
            CommandTransport.warnWithoutIsolation(declared);
            return reloaded;
        } catch (StartFailure mistake) {
            throw Problem.invalid(mistake.getMessage() + ". Nothing was changed");
        }
    }

    private void store(Settings file, DeclaredAgents declared) {
        transactions.inTransaction(() -> {
            List<Agent> changed = administration.declare(declared);
            // Schedules and hooks are checked against the agents' cache, which so gets rows that may be rolled back.
            Runnable forget = () -> changed.forEach(agents::forget);
            AfterCommit.run(forget, forget);
            forget.run();
            return declaredSources.declare(file);
        });
    }
}
