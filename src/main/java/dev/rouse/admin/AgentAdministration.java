package dev.rouse.admin;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.AgentSpec;
import dev.rouse.agent.AgentStore;
import dev.rouse.agent.Agents;
import dev.rouse.agent.DeclaredAgents;
import dev.rouse.agent.HiddenUrls;
import dev.rouse.agent.Policies;
import dev.rouse.agent.SendPermissions;
import dev.rouse.agent.SigningSecrets;
import dev.rouse.agent.Transport;
import dev.rouse.agent.hold.AgentHold;
import dev.rouse.agent.hold.Via;
import dev.rouse.cluster.Membership;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.database.Signals;
import dev.rouse.delivery.queue.MergedDeliveries;
import dev.rouse.delivery.queue.OpenDeliveries;
import dev.rouse.delivery.settlement.Holds;
import dev.rouse.json.Checks;
import dev.rouse.json.JsonErrors;
import dev.rouse.manual.OpenQuestions;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import dev.rouse.problem.Problem;
import dev.rouse.usage.Budgets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.stereotype.Service;
import tools.jackson.databind.node.ObjectNode;

/** Creates, changes, holds and deletes agents, for the API and for rouse.yaml. */
@Service
public class AgentAdministration implements SmartInitializingSingleton {

    private static final int MAX_REASON = 1_000;

    private final Agents agents;
    private final AgentStore store;
    private final DeclaredAgents declaredAgents;
    private final Policies policies;
    private final SendPermissions permissions;
    private final Holds holds;
    private final Budgets budgets;
    private final OpenQuestions questions;
    private final OpenDeliveries open;
    private final MergedDeliveries merged;
    private final Membership membership;
    private final Signals signals;
    private final RetryingTransactions transactions;
    private final DatabaseClock clock;

    AgentAdministration(
            Agents agents,
            AgentStore store,
            DeclaredAgents declaredAgents,
            Policies policies,
            SendPermissions permissions,
            Holds holds,
            Budgets budgets,
            OpenQuestions questions,
            OpenDeliveries open,
            MergedDeliveries merged,
            Membership membership,
            Signals signals,
            RetryingTransactions transactions,
            DatabaseClock clock) {
        this.agents = agents;
        this.store = store;
        this.declaredAgents = declaredAgents;
        this.policies = policies;
        this.permissions = permissions;
        this.holds = holds;
        this.budgets = budgets;
        this.questions = questions;
        this.open = open;
        this.merged = merged;
        this.membership = membership;
        this.signals = signals;
        this.transactions = transactions;
        this.clock = clock;
    }

    @Override
    public void afterSingletonsInstantiated() {
        declare(declaredAgents);
    }

    /** Stores the declarations that differ from the database, and returns those agents. */
    List<Agent> declare(DeclaredAgents declared) {
        List<Agent> changed = new ArrayList<>();
        declared.storable()
                .forEach((name, spec) ->
                        transactions.inTransaction(() -> declare(name, spec)).ifPresent(changed::add));
        return changed;
    }

    /** An unchanged declaration must not lift a hold. */
    private Optional<Agent> declare(String name, AgentSpec spec) {
        Optional<Agent> existing = lockLive(name);
        return existing.isEmpty()
                ? Optional.of(store.create(name, spec, SigningSecrets.generate()))
                : existing.filter(agent -> !agent.spec().equals(spec)).map(agent -> replace(agent, spec));
    }

    public AgentView get(Caller caller, String name) {
        Agent agent = agents.find(name)
                .filter(found -> caller.actsFor(found.id()))
                .orElseThrow(() -> Problem.notFound("agent", name));
        return caller.isAdmin() ? view(agent) : view(agent).withoutSpec();
    }

    public Page<AgentView> list(Caller caller, Paging paging) {
        return agents.list(permissions.of(caller), paging)
                .map(agent -> caller.isAdmin() ? view(agent) : AgentView.brief(agent));
    }

    /** The view has the signing secret if, and only if, the agent is new. */
    public AgentView put(Caller caller, String typedName, ObjectNode stated) {
        caller.requireAdmin();
        String name = Agent.newName(typedName);
        HiddenUrls.refuseShownUrl(stated);
        AgentSpec spec = allowedInApi(name, JsonErrors.read(stated, AgentSpec.class));
        agents.find(name).ifPresent(this::refuseIfDeclared);
        return apply(name, spec, agent -> {
            if (agent.hasTransport() && !stated.has("transport")) {
                throw Problem.conflict(
                        "transport_missing",
                        "Agent %s has a transport, which this would remove. Give it again, use PATCH to change single fields, or send \"transport\": null"
                                .formatted(name));
            }
        });
    }

    /** Unlike {@link #put}, it ends no hold. */
    public AgentView patch(Caller caller, String name, ObjectNode changes) {
        Agent known = managed(caller, name);
        refuseIfDeclared(known);
        return view(transactions.inTransaction(() -> {
            Agent agent = lockLive(known.name()).orElseThrow(() -> Problem.notFound("agent", name));
            return changeSpec(agent, allowedInApi(agent.name(), new AgentPatch(changes).applyTo(agent.spec())));
        }));
    }

    public void delete(Caller caller, String name) {
        Agent agent = managed(caller, name);
        refuseIfDeclared(agent);
        transactions.inTransaction(() -> {
            store.lock(agent.id());
            if (open.hasAnyFor(agent.id())) {
                throw Problem.conflict(
                        "agent_has_open_deliveries",
                        "Agent %s has open deliveries; cancel them or let them end first".formatted(agent.name()));
            }
            signals.send(Signals.Kind.KEYS);
            return store.delete(agent.id());
        });
    }

    public AgentView rotateSecret(Caller caller, String name) {
        int id = managed(caller, name).id();
        // Made outside the transaction: a replay with another secret would drop the one that is in use.
        String secret = SigningSecrets.generate();
        return view(transactions.inTransaction(() -> store.rotateSecret(id, secret)))
                .withSecret(secret);
    }

    public AgentView pause(Caller caller, String name, @Nullable String reason) {
        int id = managed(caller, name).id();
        Checks.length("reason", reason, MAX_REASON);
        return changeHold(id, hold -> hold.paused(requireNonNullElse(reason, "Paused by the admin")));
    }

    public AgentView resume(Caller caller, String name) {
        return changeHold(managed(caller, name).id(), AgentHold::resumed);
    }

    private AgentView apply(String name, AgentSpec spec, Consumer<Agent> beforeReplacing) {
        // Made outside the transaction, so that a replay knows the agent that it has created itself.
        String secret = SigningSecrets.generate();
        Agent agent = transactions.inTransaction(() -> lockLive(name)
                .map(existing -> {
                    beforeReplacing.accept(existing);
                    return replace(existing, spec);
                })
                .orElseGet(() -> store.create(name, spec, secret)));
        return agent.secrets().current().equals(secret) ? view(agent).withSecret(secret) : view(agent);
    }

    private Optional<Agent> lockLive(String name) {
        return store.lock(name).filter(agent -> !agent.deleted());
    }

    private AgentView changeHold(int id, UnaryOperator<AgentHold> change) {
        Agent agent = holds.change(id, change);
        // A commit that was not acknowledged sent no signal, and its replay had nothing left to change.
        signals.send(Signals.Kind.AGENT, List.of(id));
        return view(agent);
    }

    private static AgentSpec allowedInApi(String name, AgentSpec spec) {
        for (Via via : Via.values()) {
            if (spec.transport(via) instanceof Transport.Command) {
                throw Problem.invalid(
                        via.field() + ".type",
                        "a command can be declared only in rouse.yaml, under rouse.agents." + name);
            }
            if (spec.transport(via) instanceof Transport.Http http
                    && http.headers() != null
                    && http.headers().containsValue(AgentView.HIDDEN)) {
                throw Problem.invalid(
                        via.field() + ".headers",
                        AgentView.HIDDEN + " is how replies show a value; send the value itself again");
            }
        }
        return spec;
    }

    private Agent replace(Agent agent, AgentSpec spec) {
        changeSpec(agent, spec);
        return holds.change(agent.id(), AgentHold::withoutAutomatic);
    }

    private Agent changeSpec(Agent agent, AgentSpec spec) {
        if (!Objects.equals(agent.spec().merge(), spec.merge())) {
            merged.reconsiderAll(agent.id());
        }
        if (store.replace(agent.id(), spec).spec().awaitsAnswers()
                != agent.spec().awaitsAnswers()) {
            questions.putBackInLine(agent.id());
        }
        return budgets.enforce(agent.id());
    }

    private Agent managed(Caller caller, String name) {
        caller.requireAdmin();
        return agents.require(Agent.newName(name));
    }

    private void refuseIfDeclared(Agent agent) {
        if (isDeclared(agent)) {
            throw Problem.conflict(
                    "agent_declared",
                    "Agent %s is declared in rouse.yaml; change it there, and run rouse reload"
                            .formatted(agent.name()));
        }
    }

    private boolean isDeclared(Agent agent) {
        return declaredAgents.names().contains(agent.name())
                || membership.view().declares(agent.id());
    }

    private AgentView view(Agent agent) {
        return AgentView.of(agent, isDeclared(agent), policies, clock.instant());
    }
}
