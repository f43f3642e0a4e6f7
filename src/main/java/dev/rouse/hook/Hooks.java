package dev.rouse.hook;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.HiddenUrls;
import dev.rouse.failure.KnownSecrets;
import dev.rouse.json.JsonErrors;
import dev.rouse.paging.Page;
import dev.rouse.problem.Problem;
import dev.rouse.settings.Settings;
import dev.rouse.settings.Variables;
import dev.rouse.source.SendTemplate;
import dev.rouse.source.SourceKind;
import dev.rouse.source.SourceSender;
import dev.rouse.source.SourceStore;
import dev.rouse.source.Sources;
import java.sql.ResultSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the admin does with hooks. */
@Service
public class Hooks extends Sources<HookSpec, HookView> {

    private final HookCache cache;
    private final HookRates rates;
    private final RecentRequests recent;

    Hooks(SourceStore store, SourceSender sender, HookCache cache, HookRates rates, RecentRequests recent) {
        super(SourceKind.HOOK, HookSpec.class, store, sender);
        this.cache = cache;
        this.rates = rates;
        this.recent = recent;
    }

    public Page<RecentRequests.Entry> requests(Caller caller, String name) {
        return new Page<>(recent.of(get(caller, name).name()), null);
    }

    @Override
    protected SendTemplate parse(HookSpec spec) {
        return templateOf(spec);
    }

    /** Refuses the mistakes in rouse.yaml that show without a database. */
    public static void check(Settings settings) {
        settings.hooks()
                .forEach((name, json) -> settings.check("hooks." + name, () -> {
                    Agent.newName(name);
                    return templateOf(JsonErrors.read(expanded(json), HookSpec.class));
                }));
    }

    private static SendTemplate templateOf(HookSpec spec) {
        if (spec.secret().equals(HiddenUrls.HIDDEN)) {
            throw Problem.invalid(
                    "secret", HiddenUrls.HIDDEN + " is how replies show it; send the secret itself again");
        }
        KnownSecrets.add(spec.secret());
        SendTemplate template = Hook.of("", spec).template();
        if (template.statedSourceId().filter(id -> !id.contains("${")).isPresent()) {
            throw Problem.invalid(
                    template.field() + ".source_id",
                    "would make every request a repeat of the first; refer to the event's id, or leave it out");
        }
        return template;
    }

    @Override
    protected Map<String, JsonNode> declarations(Settings settings) {
        return settings.hooks();
    }

    @Override
    protected HookSpec readDeclaration(JsonNode stated) {
        return super.readDeclaration(expanded(stated));
    }

    private static JsonNode expanded(JsonNode stated) {
        JsonNode json = stated.deepCopy();
        if (json instanceof ObjectNode hook && hook.path("secret").isString()) {
            hook.put("secret", Variables.expand("secret", hook.path("secret").asString(), (name, value) -> {}));
        }
        return json;
    }

    @Override
    protected void changed(String name, @Nullable HookSpec before, @Nullable HookSpec after) {
        cache.forgetAfterCommit();
        if (after == null) {
            rates.forget(name);
        }
    }

    @Override
    protected HookView view(String name, HookSpec spec, boolean declared, ResultSet row) {
        return new HookView(name, HookServlet.PATH + name, spec.withSecretHidden(), declared);
    }

    @Override
    protected String nameOf(HookView view) {
        return view.name();
    }
}
