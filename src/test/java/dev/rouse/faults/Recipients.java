package dev.rouse.faults;

import dev.rouse.agent.policy.Rerun;
import dev.rouse.json.EnumNames;
import dev.rouse.testing.Api;
import dev.rouse.testing.Scratch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The far end of the load: agents of each transport, which misbehave by seed and note every call. */
final class Recipients implements AutoCloseable {

    static final int MAX_ATTEMPTS = 3;

    /** The shares of the load follow what a delivery costs. */
    @SuppressWarnings("ImmutableEnumChecker") // List.of
    enum Transport {
        HTTP(0.975, 2, 4, 16, 64),
        ASYNC(0.015, 2, 16),
        PULL(0.008, 2, 4),
        COMMAND(0.002, 1, 2);

        private final double share;
        private final List<Integer> caps;

        Transport(double share, Integer... caps) {
            this.share = share;
            this.caps = List.of(caps);
        }

        boolean reportsByToken() {
            return this == ASYNC || this == PULL;
        }

        /** One for each {@code rerun} and cap. */
        List<Agent> agents(String stem) {
            return Stream.of(Rerun.values())
                    .flatMap(rerun -> caps.stream()
                            .map(cap -> new Agent(
                                    String.join("-", stem, EnumNames.of(rerun), cap.toString()), this, rerun, cap)))
                    .toList();
        }
    }

    record Agent(String name, Transport transport, Rerun rerun, int concurrency) {

        /** Its part of the load, of which each slot of a transport gets the same. */
        double share() {
            int slots = transport.caps.stream().mapToInt(cap -> cap).sum() * Rerun.values().length;
            return transport.share * concurrency / slots;
        }

        // Holds are off: failing is these recipients' habit, and probes would stretch the run by minutes.
        String spec(String transportJson) {
            return Api.json(
                    "{'transport': %s, 'rerun': '%s', 'concurrency': %d, 'timeout': '30m', %s%s"
                            + "'retry': {'max_attempts': %d, 'backoff': ['50ms']}, 'outage_after': 0, 'pause_after': 0}",
                    transportJson,
                    EnumNames.of(rerun),
                    concurrency,
                    transport.reportsByToken() ? "\"heartbeat_timeout\": \"8s\", " : "",
                    concurrency == 2 || concurrency == 16 ? "\"merge\": {}, " : "",
                    MAX_ATTEMPTS);
        }
    }

    enum Answer {
        SUCCESS,
        TRANSIENT,
        PERMANENT,
        /** The recipient stopped halfway, or was stopped, and did not say why. */
        UNFINISHED
    }

    /**
     * @param id the sender's name for the message
     * @param answeredId that of the newest message in its call, which the result speaks of
     * @param place the message's number within its thread
     * @param began with {@code ended}, a stretch of the monotonic clock in which the attempt was surely under way
     */
    record Call(
            String deliveryId,
            String id,
            String answeredId,
            Agent agent,
            int attempt,
            String thread,
            int place,
            Answer answer,
            boolean largeReply,
            long began,
            long ended) {

        String key() {
            return id + "::" + agent.name();
        }

        /** The last line of a success's result. */
        String receipt() {
            return "Done " + answeredId + "::" + agent.name() + " #" + attempt;
        }

        boolean wasMerged() {
            return !id.equals(answeredId);
        }
    }

    final List<Agent> agents = new ArrayList<>();
    /** The attempts whose {@code /complete} was answered 200. */
    final Set<Ledger.Attempt> confirmed = ConcurrentHashMap.newKeySet();

    final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, Agent> byName = new ConcurrentHashMap<>();
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final long seed;
    private final Workers workers;
    private final HttpEndpoint http;
    private final CommandEndpoint commands;

    Recipients(Fleet fleet, Set<Transport> transports, Queue<String> oddAnswers, long seed) throws IOException {
        this.seed = seed;
        workers = new Workers(this, fleet, oddAnswers);
        http = new HttpEndpoint(this, workers);
        commands = new CommandEndpoint(this, fleet.commandFolder);
        for (Transport transport : transports) {
            agents.addAll(
                    transport == Transport.COMMAND
                            ? CommandEndpoint.AGENTS
                            : transport.agents(Scratch.name(EnumNames.of(transport))));
        }
        for (Agent agent : agents) {
            byName.put(agent.name(), agent);
            switch (agent.transport()) {
                case HTTP, ASYNC -> create(fleet, agent, http.transportOf(agent));
                case PULL -> {
                    create(fleet, agent, Api.json("{'type': 'pull'}"));
                    workers.startClaiming(agent);
                }
                case COMMAND -> {}
            }
        }
    }

    Work begin(JsonNode call) {
        Agent agent = byName.get(call.path("to").asString());
        return new Work(call, agent, seed + agents.indexOf(agent), calls::add);
    }

    /** In order of arrival. */
    List<Call> calls() {
        return calls.stream().sorted(Comparator.comparingLong(Call::began)).toList();
    }

    @Override
    public void close() throws IOException {
        http.close();
        commands.close();
        threads.shutdownNow();
    }

    private static void create(Fleet fleet, Agent agent, String transport) {
        fleet.api().put("agents/" + agent.name(), agent.spec(transport)).expect(201);
    }
}
