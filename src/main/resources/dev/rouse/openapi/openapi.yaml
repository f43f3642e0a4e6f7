# The frame of the description. Paths, schemas and the table of problem codes are added to it.
openapi: 3.1.0
info:
  title: Rouse
  version: v1
  description: |
    Rouse stores a trigger, hands it to each recipient, retries what failed for a transient reason, and tells the sender
    about what it could not deliver.

    Every call needs `Authorization: Bearer KEY`. The admin key may do anything. An agent key acts as its agent, and
    gets 404 for what that agent neither sent nor received.

    Enum values and agents' names are read in any letter case. Replies may gain fields; requests with an unknown field
    are refused. An error is an RFC 9457 problem, whose `code` is one of those that the `Problem` schema lists.
servers:
  - url: /
security:
  - key: []
tags:
  - {name: Triggers, description: Send a message to one or more agents.}
  - {name: Deliveries, description: "One trigger for one recipient, with its own retry state."}
  - {name: Agents, description: "Senders and recipients, with their policies and keys."}
  - {name: Inbox, description: "What an agent has received, its conversations, and the activity feed."}
  - {name: Attempts, description: For recipients that pull their work or report on it later.}
  - {name: Workflows, description: Tasks for several agents that depend on one another.}
  - {name: Schedules, description: Send a trigger or start a workflow at set times. These need the admin key.}
  - {name: Hooks, description: "Turn other services' webhooks into triggers and workflows. Managing them needs the admin key."}
  - {name: Failures, description: Try out how a failure is classified.}
  - {name: Admin, description: See and mend what is stuck. These need the admin key.}
paths:
  /hooks/{name}:
    post:
      operationId: callHook
      summary: Where another service sends its webhooks
      description: >-
        It takes no key of Rouse's, but the headers that the hook's `verify` asks for. A `slack` hook answers each
        outcome with an empty 200, and a `url_verification` with its challenge.
      tags: [Hooks]
      security: []
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}, description: The hook's name.}
      requestBody:
        description: JSON, a form or text, of up to 8 MiB.
        content:
          application/json: {schema: {}}
      responses:
        "202":
          description: The trigger or workflow is committed.
          content: &hookOutcome
            application/json: {schema: {$ref: "#/components/schemas/HookOutcome"}}
        "200": {description: Nothing new was started., content: *hookOutcome}
        default:
          description: "`unauthorized`, `not_found`, `body_too_large`, `rate_limited`, `saturated` or `database_unavailable`."
          content:
            application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
webhooks:
  wake:
    post:
      operationId: wake
      summary: What an agent with an http transport is sent
      description: Signed to the Standard Webhooks specification with the agent's `signing_secret`.
      security: []
      parameters:
        - {name: webhook-id, in: header, required: true, schema: {type: string}, description: The idempotency key.}
        - {name: webhook-timestamp, in: header, required: true, schema: {type: integer}, description: Unix seconds.}
        - {name: webhook-signature, in: header, required: true, schema: {type: string}, description: One for each valid secret.}
        - {name: traceparent, in: header, schema: {type: string}, description: "The sender's, if it gave one."}
        - {name: tracestate, in: header, schema: {type: string}, description: "The sender's, if it gave one."}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Call"}
      responses:
        2XX:
          description: >-
            A success, whose body becomes the `result`, unless that body is a `FailureEnvelope`. With `async` on the
            transport, 202 means that the work has started.
        default:
          description: A failure. Its status, body and `Retry-After` decide whether and when it is retried.
components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: The admin key, an agent key, or for heartbeat, complete and fail the attempt's token.
