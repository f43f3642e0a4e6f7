// graphile-worker, set up for throughput.
import { Logger, run } from "graphile-worker";
import { CALLS, connect, deliver, serve } from "./endpoint.js";

// Otherwise add_jobs is planned anew at each call, or scans a table that was empty when it was planned.
const pool = connect("-c plan_cache_mode=force_generic_plan -c enable_seqscan=off -c jit=off");

// Its backoff is exp(attempts) seconds, and no option changes that. PostgreSQL prefers this exp for an integer, so a
// retry comes after 1 s and still takes the library's own batched path.
await pool.query("create function exp(integer) returns float8 immutable return 1");

const REFUSED = new Error("The recipient refused");

await run({
  pgPool: pool,
  noHandleSignals: true,
  logger: new Logger(() => () => {}),
  taskList: {
    async deliver(job) {
      if (!(await deliver(job))) throw REFUSED;
    },
  },
  preset: {
    worker: {
      concurrentJobs: CALLS,
      pollInterval: 100,
      localQueue: { size: 500 },
      completeJobBatchDelay: 50,
      failJobBatchDelay: 10,
    },
  },
});

// Its SQL interface, since addJobs() is not prepared, sends the payload for each agent, and reads every job back.
const ADD_JOBS = {
  name: "add jobs",
  text: `select count(*) from graphile_worker.add_jobs(array(
           select ('deliver', json_build_object('agent', agent, 'payload', $2::json), null, null, 3, null, null, null)
                  ::graphile_worker.job_spec
           from unnest($1::text[]) agent))`,
};

serve((agents, payload) => pool.query({ ...ADD_JOBS, values: [agents, JSON.stringify(payload)] }));
