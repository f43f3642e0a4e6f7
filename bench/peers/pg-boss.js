// pg-boss, set up for throughput.
import { setTimeout as sleep } from "node:timers/promises";
import PgBoss from "pg-boss";
import { connect, deliver, serve } from "./endpoint.js";

const QUEUE = "deliver";
const WORKERS = 8;
const BATCH = 500;
const SHORTEST_POLL_MS = 500;
const QUIET_MS = 5;

const pool = connect("-c jit=off");

// Its own adapter prepares nothing, so that PostgreSQL would plan every insert anew. Batches do better with a fresh plan.
function executeSql(text, values) {
  return pool.query({ name: text.includes("json_to_recordset") ? "insert" : undefined, text, values });
}

const boss = new PgBoss({ db: { executeSql }, schedule: false });
boss.on("error", console.error);
await boss.start();
await boss.createQueue(QUEUE, { retryLimit: 2, retryDelay: 1 });

const workers = [];
for (let i = 0; i < WORKERS; i++) {
  const options = { batchSize: BATCH, pollingIntervalSeconds: SHORTEST_POLL_MS / 1000, priority: false };
  workers[i] = await boss.work(QUEUE, options, async (jobs) => {
    const succeeded = await Promise.all(jobs.map((job) => deliver(job.data)));
    const failed = jobs.filter((job, j) => !succeeded[j]).map((job) => job.id);
    // The rest of the batch is completed when this returns.
    if (failed.length > 0) await boss.fail(QUEUE, failed);
    if (jobs.length === BATCH) boss.notifyWorker(workers[i]);
  });
  // Spreads the polls.
  await sleep(SHORTEST_POLL_MS / WORKERS);
}

// A trigger after a quiet spell wakes a worker at once. Under load, waiting for the polls keeps the batches large.
let inserting = 0;
let lastAt = 0;
let turn = 0;
serve(async (agents, payload) => {
  const quiet = inserting++ === 0 && performance.now() - lastAt > QUIET_MS;
  await boss.insert(agents.map((agent) => ({ name: QUEUE, data: { agent, payload } })));
  inserting--;
  lastAt = performance.now();
  if (quiet) boss.notifyWorker(workers[turn++ % WORKERS]);
});
