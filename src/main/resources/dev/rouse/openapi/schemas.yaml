# The words of the schemas. The MCP tools' inputs use them too.

# What a field or parameter means wherever nothing else is said.
fields:
  Idempotency-Key: Another way to give `source_id`, quoted or bare.
  answered_by: Whose key gave the answer, for a manual agent. Either that agent's name or `admin`.
  attempt: The attempts counted so far, a running one included.
  category: The kind of failure.
  budget: What its coding CLI may spend. Once that is spent the agent is throttled. Only for a `cli`, or a pull agent that a runner serves with one.
  caused_by: The id of the delivery whose attempt makes this request, so that a loop of agents can be ended.
  concurrency: The most attempts under way at once. By default 16 for http, and 1 for a command.
  content: The text of the message.
  cost_usd: The cost in US dollars as the CLI estimates it, or null if it reports none.
  created_at: When it was stored.
  cursor: The `next_cursor` of the page before.
  delivery_id: The delivery's id.
  depends_on: The ids of the tasks that must end first.
  description: What the agent does, in up to 1,000 characters. Every key that can list the agent is shown it.
  ended_at: When it ended.
  error_type: The `error_type` of a failure envelope.
  exit_code: The command's exit code.
  fail_when: A condition over `${result…}` that turns a success into a failure. A missing path counts as null.
  from: The sender.
  heartbeat_timeout: How long a claimed or async attempt may be silent before its outcome is unknown. By default 2m, and 10m for a runner's.
  http_status: The status of the recipient's reply.
  idle_timeout: How long a command may print nothing. Off by default.
  ids: The ids of up to 1,000 inbox items.
  input: JSON that the tasks refer to as `${input…}`.
  input_tokens: The tokens that the model read, from its cache or not.
  isolated: Whether this node runs the command apart from Rouse's keys, database, rouse.yaml and process.
  items: This page of the list.
  last_error: The latest failure.
  limit: The most items on a page, from 1 to 500. By default 50.
  max_attempts: The most attempts, the first included.
  may_send_to: The agents that its keys may send to and list, as names or patterns such as "team-*". By default everyone.
  merge: Sends waiting messages of one thread and sender as one call. By default on for a `cli`, and otherwise off.
  merged_into: The newest delivery of the call that it was merged into.
  name: The agent's name, 1 to 64 of `a-z 0-9 . _ -`.
  next_attempt_at: When the next attempt is due.
  next_cursor: The `cursor` that asks for the next page; null after the last.
  not_before: An RFC 3339 time before which it is not delivered, in place of `delay`.
  order: Which come first.
  overlap: >-
    What to do while another workflow of this sender runs under the same `thread_key`: `allow` (the default), `skip` this
    one, or `replace` the other by canceling it.
  outage_after: Transient failures in a row that begin an outage. By default 5; 0 turns it off.
  output_tokens: The tokens that the model wrote, its reasoning included.
  pause_after: Final auth, config or quota failures in a row that pause the agent until a probe succeeds. By default 3; 0 turns it off.
  payload: JSON that reaches the recipient value for value.
  priority: Higher goes first. By default `normal`.
  rate_limit: A cap on the attempts started.
  read: Whether it was delivered or marked read.
  reply: "True sends each recipient's result back as a `trigger_reply`, which wakes the sender, as does a failure's notice."
  rerun: >-
    What is safe to repeat: `always`; only `after_failure` that the recipient reported; or `never`, unless the attempt
    provably did not start. By default `always` for http, and otherwise `after_failure`.
  result: What the recipient answered, parsed if it is JSON and otherwise a string.
  retry: How often to try, and how long to wait in between.
  retryable: Whether a failure like this is retried while attempts are left.
  rule: What gave the verdict.
  runner_heartbeat_timeout: For a pull agent, what holds in place of `heartbeat_timeout` for the attempts of `rouse run`.
  since: Only those accepted from this time on.
  source_id: The sender's own name for this, up to 200 characters. Repeating a request with it runs nothing twice.
  started_at: When it started.
  state: Where it stands.
  subject: A title, up to 1,000 characters.
  subscribes: The topics that it gets, as up to 1,000 names or patterns such as "invoice.*".
  thread_key: Names a conversation, in up to 200 characters. An agent gets a thread's messages one at a time, in order.
  timeout: How long one attempt may take, such as "10m", up to 24h.
  to: The recipient.
  topic: In place of `to`, sends it to every agent that subscribes to this, such as "invoice.paid". It is the default `type`.
  traceparent: A W3C trace context, which is passed to the recipient on every attempt.
  tracestate: Vendors' trace data, which is passed on with `traceparent`.
  trigger_id: The trigger's id.
  ttl: How long a delivery may wait before it fails as expired, such as "1h". By default 7d plus its backoffs.
  type: A label of the sender's choice, up to 200 characters. By default `message`.
  until: Only those accepted before this time.
  usage: What its coding CLI reported for this attempt alone. Null until it has exited, and for other transports.
  wait: How long to hold the request for what it waits for, such as "30s", up to 60s.
  wake: False only stores it in the inbox. By default true.
  wake_on_notice: Whether a notice wakes this agent. By default false.

# Schemas that no record states.
written:
  Duration:
    type: string
    description: A number with a unit (`500ms`, `30s`, `2m`, `24h`, `7d`), or ISO-8601 (`PT30S`).
  Problem:
    type: object
    description: An RFC 9457 problem.
    required: [type, title, status, code, detail]
    properties:
      type: {type: string, description: "Always `about:blank`."}
      title: {type: string, description: The name of the status.}
      status: {type: integer, description: The HTTP status.}
      code: {type: string}
      detail: {type: string, description: The field and the cause.}
  AgentPatch:
    type: object
    description: A JSON merge patch of an `AgentSpec`. Objects are merged, other values replace, and null removes a field.
    additionalProperties: true
  ReportBatch:
    type: object
    required: [reports]
    additionalProperties: false
    properties:
      reports: {type: array, items: {$ref: "#/components/schemas/Report"}, description: "Up to 500 reports, of 1 MiB each and 8 MiB in all."}
  Report:
    type: object
    required: [attempt_token, type]
    additionalProperties: false
    properties:
      attempt_token: {type: string, description: The token that came with the call.}
      type: {type: string, enum: [heartbeat, complete, fail], description: Which of the single reports it stands for.}
      result: {description: "Only with `complete`. Any JSON, which becomes the delivery's result."}
      failure: {$ref: "#/components/schemas/FailureEnvelope", description: Only with `fail`. What would be the body of `/fail`.}
  FailureEnvelope:
    type: object
    description: A failure as a recipient states it. In a reply or a command's output, `success` is required. `/fail` refuses other fields at the top.
    additionalProperties: true
    properties:
      success: {const: false, description: Marks the object as a failure.}
      error: {description: What went wrong.}
      errors: {description: A list of further causes.}
      error_type: {type: string, description: A type that rules can match. One that ends in `.retryable` is retried.}
      error_code: {type: [string, integer], description: The recipient's own code.}
      retryable: {type: boolean, description: Decides whether it is retried.}
      retry_after: {type: number, description: Seconds to wait in place of the backoff.}
      cause: {$ref: "#/components/schemas/FailureEnvelope", description: The failure behind this one.}

# Notes on the schemas that are derived from records. one_or_list names a list that may be given as its one item.
# or_null names a field for which null means something else than leaving it out.
derived:
  Reloaded:
    examples:
      - node: node-1
        agents: {added: [lumen], changed: [], removed: []}
        schedules: &unchanged {added: [], changed: [], removed: []}
        hooks: *unchanged
        restart_needed: false
    fields:
      node: The node whose file it was.
      agents: The changes to `rouse.agents`. One that is removed stays in the database.
      schedules: The changes to `rouse.schedules`.
      hooks: The changes to `rouse.hooks`.
      restart_needed: Other settings differ from those that the node started with.
  ReloadedChanges:
    fields: {added: The names that are new., changed: Those that are declared otherwise than before., removed: Those that are gone.}
  RunPlace:
    description: What a runner runs, and where. A session is resumed only at the same place.
    fields: {cli: "The coding CLI, or null for a plain command.", host: The machine's name., directory: The working directory.}
  RunSetup:
    examples:
      - {key: rouse_attempt_…, trace_headers: {}, timeout: 30m, heartbeat_timeout: 10m, rules: [], may_repeat_work: true,
         missed: &noHistory {entries: [], partial: false}, history: *noHistory}
    fields:
      key: The command's key, which acts as the agent's while the attempt runs.
      trace_headers: The sender's trace context.
      timeout: When to stop the command.
      heartbeat_timeout: How long the runner may be silent. By default 10m.
      rules: The agent's rules for classifying a failure.
      may_repeat_work: Whether a session that has called tools may still be replaced.
      session: The session to resume.
      missed: What that session has missed of its thread.
      history: What a new session should know of the thread.
  Session:
    fields:
      id: The CLI's id of it.
      totals: The part of the CLI's running count that has been put down to attempts.
      behind: A turn was cut off before it reported, so that count may hold more.
  History:
    fields: {entries: "Messages, oldest first.", partial: Still older ones are left out.}
  HistoryEntry:
    fields: {payload: The payload as text., handlings: What became of its deliveries.}
  HistoryHandling:
    fields: {to: The recipient., state: The delivery's state., outcome: "Its result, or why it failed."}
  RunProgress:
    fields: {output: What the command has printed since the last report., session_id: "The session, once the CLI has named it."}
  OutputPiece:
    fields:
      stream: Where it was printed.
      end_offset: Where it ends among all the bytes that the attempt has printed. A piece that is sent twice is stored once.
      text: What was printed.
  RunEnd:
    fields:
      failure: The verdict, or null for a success.
      result_json: The result, as JSON in a string.
      result_truncated: The result was over 1 MiB, and its middle was cut out.
      usage: What this attempt used.
      turn: What became of a CLI's session.
  RunEndTurn:
    fields: {session: The session that it ended in., denied_tools: The tool calls that the CLI denied., succeeded: Whether the CLI said that it succeeded.}
  Verdict:
    fields:
      failure: The error, as users see it.
      progress: How far the work had come, which `rerun` is weighed against.
      stated_wait: How long the recipient asked to be left alone.
  RunStatus:
    examples: [{attempt: running}]
    fields: {attempt: "`over` is failed or canceled. `abandoned` is given up by Rouse, with an unknown outcome."}
  TriggerRequest:
    one_or_list: to
    fields:
      from: &sendAs The agent to send as. Only the admin key can name another than its own.
      to: The recipients' names, up to 1,000. Either this or `topic` is required.
      delay: How long to wait before delivering, such as "5m", up to 365d.
      retry: &wishedRetry Retry settings, for where the recipient states none. The lower `max_attempts` wins.
  Batch:
    fields: {triggers: "1 to 1,000 triggers, with at most 10,000 deliveries in all."}
  Retry:
    fields:
      max_attempts: From 1 to 100, the first attempt included. By default 3.
      backoff: The waits before retries, to which up to 10% is added. By default ["2m", "10m"].
  BackoffSteps:
    description: One wait for each retry. The last repeats.
  BackoffGrowing:
    description: A wait that grows with each retry.
    fields: {initial: The first wait., multiplier: From 1 to 1000. By default 2., max: The longest wait.}

  Delivery:
    description: One trigger for one recipient.
    fields:
      id: The delivery's id, which is also its inbox item's id and its idempotency key.
      key: "`source_id::recipient`, with the trigger's id where there is no `source_id`."
      state: "`queued`, `running` and `retrying` are open. `stored` is in the inbox only."
      held_by: Why it does not start.
      result_truncated: The result was over 1 MiB, and its middle was cut out.
      workflow_id: The workflow whose task this is.
      expires_at: When it fails as expired if it is still waiting.
      attempts: Its attempts, when it is read by itself.
    examples:
      - &delivery
        id: &deliveryId 01a2dc28-7e1c-75ac-83d1-104200000004
        trigger_id: &triggerId 01a2dc28-7e1c-75ac-83d1-104200000000
        key: "msg-81::lumen"
        from: wren
        to: lumen
        state: retrying
        attempt: 1
        max_attempts: 3
        next_attempt_at: "2027-01-04T09:02:07Z"
        held_by: null
        last_error: &failure
          {category: capacity, retryable: true, may_have_run: false, message: Overloaded, http_status: 503, rule: "http_status:503"}
        result: null
        result_truncated: false
        read: false
        thread_key: "pr:32"
        created_at: &created "2027-01-04T09:00:00Z"
        expires_at: "2027-01-11T09:12:00Z"
        ended_at: null
  DeliveryRetry:
    fields: {force: Run it again although it was delivered.}
  DeliveryAttempt:
    fields:
      attempt: Its number.
      node: The node that ran it.
      error: Why it failed.
      via: "`fallback` if it went by that."
      session_id: The session of a `cli`, which can also be resumed by hand in its directory.
      denied_tools: The tool of each call that a `cli` refused, up to 100. Allow it in `args`.
  LiveOutputTail:
    fields:
      next_cursor: The `cursor` that asks for what is printed later. Never null.
      ended: The delivery has ended, and this page has the last of what is stored.
    examples: [{items: [{at: *created, attempt: 1, stream: stdout, text: "Running the tests\n"}], next_cursor: MSAxOA, ended: false}]
  LiveOutputItem:
    fields:
      at: When its first character was printed.
      attempt: The number of the attempt that printed it.
      stream: Where it was printed.
      text: A piece of the output, with secrets masked. It may hold many lines, or part of one.
  Failure:
    description: Why an attempt or a delivery failed.
    fields:
      may_have_run: The recipient may have done the work nevertheless.
      message: The line of the recipient's own text that decided the category.
      detail: Up to 8 KiB of the output, with credentials masked.
      error_code: The `error_code` of a failure envelope.
  Trigger:
    description: One message from a sender to one or more recipients.
    fields: {id: The trigger's id., to: The recipients., deliveries: One for each recipient.}
    examples:
      - id: *triggerId
        from: wren
        to: [lumen]
        topic: null
        source_id: msg-81
        <<: &message
          {type: message, priority: normal, thread_key: "pr:32", subject: null, content: Please review PR 32,
           payload: {pr: 32}, created_at: *created}
        wake: true
        reply: false
        not_before: null
        deliveries: [*delivery]

  AgentSpec:
    description: An agent as it is stated. Every field is optional.
    or_null: transport
    fields:
      transport: How it is reached. Without one it only has an inbox. Only null removes one that it has.
      fallback: A second `http` or `command` transport, which takes the attempts while the first is held.
      rules: Its own rules for classifying failures, which come before the built-in ones.
  Merge:
    fields:
      max: The most messages in one call, from 1 to 100. By default 10.
      quiet: How long a call waits for its thread to be silent, up to 24h. An `urgent` message ends the wait.
      max_wait: The longest wait for `quiet`. By default 5m, or `quiet` if that is longer.
  CallEarlier:
    description: An earlier message that is merged into the call. 
  Budget:
    description: Exactly one of `usd` and `tokens`.
    fields: {usd: US dollars., tokens: Input and output tokens together., per: "Within any stretch of this length, up to 365d."}
  AgentUsage:
    fields: {attempts: The attempts that reported their usage.}
    examples: [{attempts: 3, input_tokens: 184220, output_tokens: 5310, cost_usd: 0.42}]
  AgentSpecRateLimit:
    fields: {count: "The most attempts that start, up to 100,000.", per: Within any stretch of this length.}
  TransportHttp:
    description: Rouse sends a signed `Call` to a URL, or a request that is made from it.
    fields:
      url: An http or https URL. Its path and query values may refer to `${call.…}`. Redirects are not followed.
      method: By default POST. GET sends no body, and DELETE only one that is stated.
      body: 'JSON to send in place of the `Call`, with references such as {"text": "${call.content}"}.'
      headers: Further request headers. Their values are never shown again.
      async: The recipient may answer 202, and report later with the `attempt_token`.
  TransportCommand:
    description: Rouse runs a program. It can be declared only in rouse.yaml; the API shows it, and refuses to set it.
    fields:
      argv: The program and its arguments. No shell reads them. It is absent with `cli`.
      cli: The coding CLI that Rouse runs, with a session for each thread and Rouse's MCP tools.
      program: The CLI's executable, in place of the one on `PATH`.
      args: Further arguments for the CLI.
      prompt: A template over `${call.…}` for what it reads.
      stdin: "What it reads: the `Call` as `json` (the default), or only the content as `text`."
      directory: The folder it runs in.
      env: Further environment variables. Their values are never shown.
      isolate: "`false` runs it without isolation, as `sudo` needs. By default it is isolated where Linux allows that."
  TransportManual:
    description: Each delivery waits until the agent's key or the admin's answers it with complete or fail.
  TransportPull:
    description: The agent claims its work.
  Rule:
    description: Where both conditions are given, both must hold.
    fields: {match: "An RE2 pattern, looked for in each line of the output in any letter case."}
  Agent:
    description: An agent. In a list, an agent key is shown only names and descriptions.
    fields:
      declared: Whether it comes from rouse.yaml.
      effective: Its policy after defaults.
      status: Whether its deliveries are held, or, with a fallback, those by its first transport.
      fallback_status: Whether its fallback is held.
      signing_secret: Verifies Rouse's calls. Shown only when it is made.
    examples:
      - name: lumen
        transport: {type: http, url: "https://reviewer.example.com/wake", headers: {X-Team: (hidden)}}
        declared: false
        effective:
          {retry: {max_attempts: 3, backoff: [2m, 10m]}, timeout: 30s, rerun: always, ttl: 10092m, concurrency: 16,
           outage_after: 5, pause_after: 3, wake_on_notice: false}
        status: {state: active, reason: null, until: null}
  HoldStatus:
    fields: {reason: "The recipient's error text, or the admin's reason.", until: "When a throttle ends, or the next probe is due."}
  AgentPause:
    fields: {reason: "Why, in up to 1,000 characters."}
  AgentKey:
    fields: {id: The key's id., key: "The secret, shown only when it is issued."}
    examples: [{id: 01a2dc27-5642-71e8-bfc9-c3f100000000, key: rouse_key_…, created_at: *created}]

  ScheduleSpec:
    description: Exactly one of `cron` and `every`, and one of `trigger` and `workflow`.
    fields: &scheduleSpec
      <<: &timing
        cron: Five fields as in a crontab, or `@daily` and its kin.
        every: An interval from 1s to 365d.
        zone: A time zone such as "Europe/Berlin". By default UTC.
      overlap: Whether a tick is sent while the last run is open. By default `skip`.
      catch_up: After downtime, the latest missed tick runs if it is younger than this. By default 24h.
      from: &sourceFrom The agent to send as, which gets the notices. By default `admin`.
      trigger: A `TriggerRequest` whose values may refer to `${tick}`, `${tick.local}` and `${tick.date}`.
      workflow: A `WorkflowRequest` whose values may refer to these too.
  Schedule:
    fields:
      <<: *scheduleSpec
      name: The schedule's name.
      declared: &sourceDeclared Whether the rouse.yaml of a running node has it.
      paused: Whether its ticks are skipped.
      next: The next five ticks; none while it is paused.
      last: The latest run.
      last_error: Why the latest tick could not be sent, until one can.
    examples:
      - name: report
        every: 24h
        trigger: {to: wren, content: "Report for ${tick.date}"}
        declared: false
        paused: false
        next: ["2027-01-05T09:00:00Z"]
        last: {tick: "2027-01-04T09:00:00Z", started_at: *created, trigger_id: *triggerId}
  ScheduleRun:
    fields: {tick: When it was due., workflow_id: The workflow's id.}
  SendError:
    fields: &sendError {error_code: The code that the API would refuse it with., error: The field and the cause.}
  SchedulePreview:
    fields: {<<: *timing, after: The times follow this one. By default now., count: "How many, up to 1,000. By default 5."}
  ScheduleTimes:
    fields: {times: The ticks.}
    examples: [{times: ["2027-03-27T01:30:00Z", "2027-03-28T01:00:00Z"]}]
  HookSpec:
    description: Exactly one of `trigger` and `workflow`.
    fields: &hookSpec
      verify: Whose way of signing the requests follow. `standard` is Standard Webhooks, and `token` a bearer token.
      secret: What the sender signs with. Replies show `(hidden)`.
      when: A condition over `${body…}` and `${headers…}`. If it is false or its path is missing, nothing starts.
      rate_limit: The most verified requests that each node takes. By default 30,000 a second.
      from: *sourceFrom
      trigger: A `TriggerRequest` whose values may refer to `${body…}` and `${headers…}`.
      workflow: A `WorkflowRequest` whose values may refer to these too.
  Hook:
    fields: {<<: *hookSpec, name: The hook's name., path: Where its requests are posted., declared: *sourceDeclared}
    examples: [{name: github, path: /hooks/github, verify: github, secret: (hidden), trigger: {to: lumen}, declared: false}]
  HookOutcome:
    fields: &hookOutcome
      <<: *sendError
      outcome: What became of the request. One that `failed` is kept in a `hook_failed` notice.
      workflow_id: The workflow's id.
    examples: [{outcome: started, trigger_id: *triggerId}]
  RecentRequestEntry:
    fields: {<<: *hookOutcome, at: When it was answered., event_id: The sender's id of the event.}
    examples: [{at: *created, event_id: evt_1, outcome: started, trigger_id: *triggerId}]

  InboxItem:
    description: A delivery as its recipient reads it.
    fields: {id: The delivery's id.}
    examples: [{id: *deliveryId, trigger_id: *triggerId, from: wren, to: lumen, <<: *message, state: stored, read: false}]
  InboxMarked:
    fields: {count: "How many became read, or will when the caller's attempt succeeds.", unknown: The ids that are not in this inbox.}
    examples: [{count: 1, unknown: []}]
  ThreadSummary:
    fields: {last_message_at: When its latest message was sent.}
    examples: [{thread_key: "pr:32", last_message_at: *created}]
  ThreadEntry:
    fields: {id: The trigger's id., to: The recipients that this key may see., deliveries: One for each of them.}
    examples:
      - {id: *triggerId, from: wren, to: [lumen], <<: *message,
         deliveries: [{id: *deliveryId, to: lumen, state: delivered, result: Approved, result_truncated: false}]}
  ThreadDelivery:
    fields:
      id: The delivery's id.
      result_truncated: The result was cut, or is left out because the message's results are over 2 MiB.
  ActivityEvent:
    fields:
      id: Also the cursor that continues after this event.
      type: >-
        `trigger_delivered`, `trigger_stored`, `trigger_retry`, `trigger_failed`, `trigger_canceled`,
        `trigger_reopened` and `trigger_retry_now` (retries by hand), `agent_held`,
        `agent_resumed`, `schedule_skipped`, or `workflow_` with `started`, `skipped`, `retried`, `completed`, `failed` or `canceled`.
      agent: The recipient, the agent that is held or resumed, or the starter of a workflow.
      error: The failure.
      detail: What an event that is not about a delivery has to say.
    examples:
      - {id: NzQxIDE4, type: trigger_retry, created_at: *created, agent: lumen, from: wren, to: lumen,
         trigger_id: *triggerId, delivery_id: *deliveryId, attempt: 1, category: capacity,
         next_attempt_at: "2027-01-04T09:02:07Z", error: *failure}

  Call:
    description: What a recipient is given.
    fields:
      idempotency_key: &sameKey The same on every attempt and manual retry.
      earlier: &earlier The messages that are merged into this call, oldest first.
      attempt_token: The bearer key for heartbeat, complete and fail. Only for claimed and async attempts.
    examples:
      - {delivery_id: *deliveryId, trigger_id: *triggerId, idempotency_key: *deliveryId, attempt: 2, max_attempts: 3,
         last_error: {category: network, message: socket hang up}, from: wren, to: lumen, <<: *message}
  ClaimedCall:
    description: A call, with its sender's trace context.
    fields:
      idempotency_key: *sameKey
      earlier: *earlier
      attempt_token: The bearer key for heartbeat, complete and fail, and what names the attempt in a batch of reports.
    examples:
      - {delivery_id: *deliveryId, trigger_id: *triggerId, idempotency_key: *deliveryId, attempt: 1, max_attempts: 3,
         last_error: null, from: wren, to: lumen, attempt_token: rouse_attempt_…, <<: *message}
  ReportAnswer:
    description: What one report of a batch would have been answered by itself.
    fields:
      status: 200 if it was taken. Otherwise the HTTP status of the problem, such as 409 for an attempt that is over.
      id: The delivery's id. Absent if the report could not be read, or its token is not this agent's.
      state: Where the delivery stands, if the report was taken.
      code: The problem's code, if it was refused.
      detail: The field and the cause, if it was refused.
    examples: [{status: 200, id: *deliveryId, state: delivered}]
  CallLastError:
    fields: {message: The line that decided the category.}
  AttemptCompletion:
    fields: {result: Any JSON. It becomes the delivery's result.}
  AttemptReported:
    fields: {id: The delivery's id.}
    examples: [{id: *deliveryId, state: running}]

  WorkflowRequest:
    fields:
      from: *sendAs
      name: &workflowName A label for people to know it by.
      thread_key: &noticeThread The thread of the closing notice.
      output: JSON that refers to the input and to tasks' results. It is filled in when the workflow completes.
      tasks: 1 to 500 tasks. Each starts as soon as its dependencies have ended.
  TaskRequest:
    one_or_list: depends_on
    description: A message to an agent, or a timer. It has exactly one of `agent`, `wait` and `until`.
    fields:
      id: Names the task, in 1 to 64 of `A-Z a-z 0-9 _ -`.
      agent: The agent that does it, which must have a transport.
      when: Skips the task unless this holds. Its dependents still run.
      for_each: A list, or a reference to one such as "${list.result.prs}". The task runs once for each item.
      max_parallel: The most items of `for_each` under way at once. By default 10.
      execution: The task's own timeout, retries and handling of failure.
      content: The text of the message. It may hold references.
      payload: JSON for the agent. A string that is one whole reference takes the type of its value.
      wait: Makes the task a timer of this length, such as "1h", up to 30d.
      until: Makes the task a timer that ends at this RFC 3339 time.
  WhenAll:
    description: Up to 100 conditions that must all hold. They are tested in order, up to the first that is false.
  WhenComparison:
    description: A reference, with exactly one of `equals`, `not_equals` and `in`.
    fields:
      ref: One reference, such as "${list.result.open}".
      equals: The value that it must have.
      not_equals: The value that it must not have.
      in: Up to 1,000 values, one of which it must have.
  TaskRequestExecution:
    fields:
      retry: *wishedRetry
      continue_on_error: >-
        A final failure completes the task with the result {"failed": true, "error_code", "error", "kind"}, and does
        not fail the workflow. Never for auth and contract failures.
  WorkflowValidation:
    fields: {valid: Always true; a bad plan is a problem., order: "The tasks' ids, each after those it depends on."}
    examples: [{valid: true, order: [list, review, cool_off]}]
  WorkflowSummary:
    fields:
      id: The workflow's id.
      name: *workflowName
      from: The agent that started it.
      thread_key: *noticeThread
      continued_failures: How many failures it carried on after.
    examples:
      - &workflow
        {id: 01a2dc29-03b4-7c11-9e52-77d000000000, name: null, from: wren, source_id: nightly-review-7, thread_key: null,
         state: running, continued_failures: 0, created_at: *created, ended_at: null}
  Workflow:
    fields:
      replaced_by: The workflow that canceled it by `overlap`.
      output: The value of its `output`, once it has completed.
      errors: The failures that were not continued, the cause first.
      tasks: By id, in the plan's order.
    examples:
      - <<: *workflow
        overlap: allow
        replaced_by: null
        input: {repo: core}
        output: null
        errors: []
        tasks:
          list:
            {state: completed, agent: lumen, depends_on: [], delivery_id: *deliveryId, attempt: 1, max_attempts: 3,
             result: {prs: [{number: 32}]}, result_omitted: false, continued_failures: 0}
          review:
            {state: running, agent: lumen, depends_on: [list], attempt: 1, max_attempts: 2,
             instances: {total: 1, running: 1, done: 0, continued: 0}, result: null, result_omitted: false,
             continued_failures: 0}
  Task:
    fields:
      agent: Null for a timer.
      delivery_id: Null before it starts, and for a `for_each`, whose instances each have their own.
      instances: How far a `for_each` has come.
      continued_failures: How many of its failures it carried on after.
      until: When a timer that has begun ends.
      result: What the agent answered. For a `for_each`, a list of `index`, `state` and `result`.
      result_omitted: The result is too large to show here; the task's instances have it.
  TaskInstances:
    fields:
      total: One for each item.
      running: Those under way.
      done: Those completed or skipped.
      continued: Those done that failed and were continued.
  Instance:
    fields: {index: "The item's place in `for_each`, from 0.", continued: It failed and was continued.}
    examples: [{index: 0, state: completed, continued: false, delivery_id: *deliveryId, attempt: 1, max_attempts: 2, result: Approved}]
  TaskError:
    fields:
      task: The task that failed. Null for the workflow's `output`, and for a fault in Rouse.
      kind: What kind of failure it was.
      error_code: >-
        The recipient's own code, or else the failure's category, or one of `workflow_reference_unresolved`,
        `workflow_for_each_not_a_list`, `workflow_value_too_large` and `workflow_task_canceled`, or a problem code.
      error: The error's text.

  ClassifySample:
    description: At least one of `text`, `http_status` and `exit_code`.
    fields: {text: A reply's body or a command's output., agent: The agent whose rules and `rerun` apply.}
  ClassifyClassification:
    fields: {retry_after: "The wait that the text states, in seconds.", message: The line that decided the category.}
    examples:
      - {category: rate_limit, retryable: true, rule: "text:rate_limit", retry_after: 20, message: Rate limit reached. Try again in 20s.}
  BulkActionRequest:
    fields:
      filter: Which deliveries. It must name a `state`.
      dry_run: Only count them.
      force: >-
        Also retry those that were delivered, were stored and read, or `may_have_run` on an agent whose `rerun` is not
        `always`.
      as_of: Only those that were already in that state at this time. A dry run answers it.
      at_most: Change no more than so many, the oldest first.
  BulkActionCount:
    fields:
      count: The deliveries that were changed, or in a dry run would be.
      as_of: When a dry run counted them.
      agents: In a dry run, the count for each of the 100 agents with the most.
    examples: [{count: 12}]
  Summary:
    fields:
      open: All open deliveries.
      failed: The deliveries that are failed now, without those marked read, refusals, and tasks of completed workflows.
      agents: The 100 agents with the most open deliveries.
      held: The agents that are held.
      recent_failures: Failed attempts and expiries of the last hour by category, from the latest 10,000.
      nodes: The live nodes.
      warnings: Mistakes in the settings that did not stop the start.
      counted_at: When they were counted, which with a very large backlog is some seconds ago.
    examples:
      - open: &open {queued: 4, running: 0, retrying: 2, oldest_wait: 7m}
        failed: 1
        agents: [{name: lumen, <<: *open}]
        held: [{name: lumen, state: outage, reason: Connection refused, until: "2027-01-04T09:00:40Z"}]
        recent_failures: {network: 6}
        nodes: [{name: "node-a:8080", draining: false, started_at: "2027-01-03T18:00:00Z"}]
        warnings: []
        counted_at: *created
  SummaryHeld:
    fields: {falls_back: Its fallback takes its deliveries meanwhile.}
  SummaryOpen:
    fields:
      queued: Waiting for their first attempt.
      running: Under way.
      retrying: Waiting for another attempt.
      oldest_wait: How long ago the longest-waiting one was first due.
  SummaryLiveNode:
    fields: {name: The node's name., draining: It is shutting down.}
