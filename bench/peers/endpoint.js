// As much of Rouse's API as it takes to give every side the same requests, and the call to the recipient.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import pg from "pg";
import { Agent } from "undici";

/** The calls under way to one recipient, as many as db-scheduler has threads. */
export const CALLS = 100;

const AGENTS = "/api/v1/agents/";
const targets = new Map();
const client = new Agent({ connections: CALLS });

/** `options` are PostgreSQL's, for every connection. */
export function connect(options) {
  const { SPRING_DATASOURCE_URL, SPRING_DATASOURCE_USERNAME, SPRING_DATASOURCE_PASSWORD } = process.env;
  const url = new URL(SPRING_DATASOURCE_URL.slice("jdbc:".length));
  url.username = SPRING_DATASOURCE_USERNAME;
  url.password = SPRING_DATASOURCE_PASSWORD;
  return new pg.Pool({ connectionString: url.href, max: 32, idleTimeoutMillis: 0, options });
}

/** Posts a job's payload to its agent, and answers whether that succeeded. */
export async function deliver({ agent, payload }) {
  try {
    const { origin, pathname } = targets.get(agent);
    const answer = await client.request({
      origin,
      path: pathname,
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(payload),
    });
    answer.body.resume();
    return answer.statusCode < 300;
  } catch (error) {
    console.error(error);
    return false;
  }
}

/** `enqueue(agents, payload)` commits a job for each agent. */
export function serve(enqueue) {
  async function answer(request, body) {
    if (request.method === "POST") {
      const { to, payload } = JSON.parse(body);
      await enqueue(to, payload);
      return [202, randomUUID()];
    }
    if (request.method === "PUT") {
      targets.set(request.url.slice(AGENTS.length), new URL(JSON.parse(body).transport.url));
    }
    return [200, ""];
  }

  createServer({ keepAliveTimeout: 0 }, (request, response) => {
    let body = "";
    request.setEncoding("utf8");
    request.on("data", (chunk) => (body += chunk));
    request.on("end", async () => {
      const [status, text] = await answer(request, body);
      response.statusCode = status;
      response.end(text);
    });
  }).listen(process.env.SERVER_PORT, "127.0.0.1");
}
