package dev.rouse.dashboard;

import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.agent.policy.SendPermission;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** Finds agents by a part of their name. */
@Component
class AgentSearch {

    private static final Pattern PART = Pattern.compile("[a-z0-9._*-]*");

    private final Agents agents;

    AgentSearch(Agents agents) {
        this.agents = agents;
    }

    Page<String> namesWith(String typed, Paging paging) {
        String part = Agent.normalize(typed);
        return PART.matcher(part).matches()
                ? agents.list(new SendPermission(List.of("*" + part + "*")), paging)
                        .map(Agent::name)
                : new Page<>(List.of(), null);
    }
}
