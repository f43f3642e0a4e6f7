package dev.rouse.source;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.json.Checks;
import dev.rouse.json.Json;
import dev.rouse.json.JsonErrors;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import dev.rouse.problem.Problem;
import dev.rouse.settings.Settings;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import tools.jackson.databind.JsonNode;

/**
 * Saves, reads and deletes the sources of one kind, for the API and for rouse.yaml.
 *
 * @param <S> a source as it is stated
 * @param <V> a source as the API shows it
 */
public abstract class Sources<S extends SourceSpec, V> {

    public record Saved<V>(V view, boolean created) {

        public ResponseEntity<V> reply() {
            return ResponseEntity.status(created ? HttpStatus.CREATED : HttpStatus.OK)
                    .body(view);
        }
    }

    private static final int MAX_SPEC_CHARS = 64 * 1024;

    private final SourceKind kind;
    private final Class<S> specType;
    private final SourceStore store;
    private final SourceSender sender;

    protected Sources(SourceKind kind, Class<S> specType, SourceStore store, SourceSender sender) {
        this.kind = kind;
        this.specType = specType;
        this.store = store;
        this.sender = sender;
    }

    /** Refuses the mistakes in what only this kind has, and returns the template for further checks. */
    protected abstract SendTemplate parse(S spec);

    /** This kind's section of rouse.yaml, by name. */
    protected abstract Map<String, JsonNode> declarations(Settings settings);

    protected S readDeclaration(JsonNode json) {
        return JsonErrors.read(json, specType);
    }

    /** Runs within the transaction that has saved or deleted a source, which holds the lock on its row. */
    protected abstract void changed(String name, @Nullable S before, @Nullable S after);

    protected abstract V view(String name, S spec, boolean declared, ResultSet row) throws SQLException;

    protected abstract String nameOf(V view);

    public V get(Caller caller, String name) {
        caller.requireAdmin();
        return store.find(kind, Agent.normalize(name), this::view)
                .orElseThrow(() -> Problem.notFound(kind.word(), name));
    }

    public Page<V> list(Caller caller, Paging paging) {
        caller.requireAdmin();
        return store.list(kind, paging, this::view, this::nameOf);
    }

    public Saved<V> put(Caller caller, String typedName, S spec) {
        caller.requireAdmin();
        String name = Agent.newName(typedName);
        sender.check(parse(spec));
        return store.change(kind, () -> {
            Optional<SourceStore.Stored> before = lockUndeclared(name);
            save(name, before, spec, false);
            if (before.isEmpty()) {
                checkCount();
            }
            return new Saved<>(get(caller, name), before.isEmpty());
        });
    }

    public void delete(Caller caller, String typedName) {
        // Outside the transaction, whose replay may find the source deleted by itself.
        String name = nameOf(get(caller, typedName));
        store.change(kind, () -> remove(name, lockUndeclared(name)));
    }

    /** Makes the database match this node's rouse.yaml. A mistake changes nothing. */
    void declare(Settings settings) {
        store.change(kind, () -> {
            Set<String> names = new HashSet<>();
            declarations(settings)
                    .forEach((typedName, json) -> settings.check(kind.word() + "s." + typedName, () -> {
                        String name = Agent.newName(typedName);
                        if (!names.add(name)) {
                            throw Problem.invalid("is declared twice; names are read in any letter case");
                        }
                        declare(name, readDeclaration(json));
                        return name;
                    }));
            for (String name : store.withdrawAllBut(kind, names)) {
                remove(name, store.lock(kind, name).filter(stored -> !stored.declared()));
            }
            return settings.check(kind.word() + "s", this::checkCount);
        });
    }

    private void declare(String name, S spec) {
        Optional<SourceStore.Stored> before = store.lock(kind, name);
        SendTemplate template = parse(spec);
        // An agent that has been deleted since must not keep the node from starting.
        if (before.filter(stored -> stored.spec().equals(Json.write(spec))).isEmpty()) {
            sender.check(template);
        }
        save(name, before, spec, true);
    }

    private void save(String name, Optional<SourceStore.Stored> before, S spec, boolean declared) {
        String json = Json.write(spec);
        Checks.count("", json.length(), MAX_SPEC_CHARS, "characters as JSON");
        store.save(kind, name, json, declared);
        changed(name, before.map(stored -> read(stored.spec())).orElse(null), spec);
    }

    private boolean remove(String name, Optional<SourceStore.Stored> stored) {
        stored.ifPresent(found -> {
            store.delete(kind, name);
            changed(name, read(found.spec()), null);
        });
        return stored.isPresent();
    }

    private Optional<SourceStore.Stored> lockUndeclared(String name) {
        Optional<SourceStore.Stored> stored = store.lock(kind, name);
        if (stored.filter(SourceStore.Stored::declared).isPresent()) {
            throw Problem.conflict(
                    "declared", "The %s %s is declared in rouse.yaml; change it there".formatted(kind.word(), name));
        }
        return stored;
    }

    private int checkCount() {
        int count = store.count(kind);
        if (count > kind.limit()) {
            throw Problem.overLimit("", "There can be at most %d %ss".formatted(kind.limit(), kind.word()));
        }
        return count;
    }

    private S read(String stored) {
        return Json.read(stored, specType);
    }

    private V view(ResultSet row, int number) throws SQLException {
        return view(row.getString("name"), read(row.getString("spec")), row.getBoolean("declared"), row);
    }
}
