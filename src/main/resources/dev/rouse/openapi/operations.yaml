# Notes on each endpoint, under the name of its controller's method.
#   replies:    what each successful status means
#   problems:   its own codes, besides those that come with a body or a parameter
#   parameters: meanings that differ from the usual ones in schemas.yaml
#   example:    a request body
#   body:       a written schema, for a body that no record states

sendTrigger:
  description: Only `to` is required. Repeating a `source_id` with further recipients adds just their deliveries.
  replies: {202: The trigger is committed., 200: A repeat. This is the stored trigger; nothing runs twice.}
  problems: &sending [forbidden, unknown_recipient, unknown_sender, unknown_cause, source_id_reused, too_many_hops, inbox_full]
  example:
    to: [lumen]
    source_id: msg-81
    thread_key: "pr:32"
    content: Please review PR 32
    payload: {pr: 32}
    retry: {max_attempts: 2, backoff: [30s]}
sendBatch:
  replies: {202: The triggers are committed. They are listed in the order sent., 200: Every trigger was a repeat.}
  problems: *sending
  parameters: {Idempotency-Key: Refused here. Give each trigger its own `source_id`.}
  example:
    triggers:
      - {to: lumen, source_id: msg-82, content: Please review PR 33, delay: 5m}
      - {to: lumen, source_id: msg-83, content: PR 31 was merged, wake: false}
getTrigger:
  replies: {200: "The trigger, with the deliveries that this key may see."}
  parameters: {id: The trigger's id.}

listDeliveries:
  replies: {200: The deliveries that match and that this key may see.}
  parameters:
    state: Only deliveries in this state.
    to: &onlyTo Only deliveries to this agent.
    from: &onlyFrom Only deliveries from this agent.
    category: &onlyCategory Only deliveries whose last error has this category.
    thread_key: &onlyThread Only those in this thread.
    source_id: Only those of triggers with this `source_id`.
    type: Only those of triggers of this type.
    q: >-
      A delivery's or trigger's id, a `source_id`, or text in the subject or content, in any letter case. A page of a text
      search may be short or empty; go on while it has a `next_cursor`.
getDelivery:
  replies: {200: The delivery.}
  parameters: &delivery {id: The delivery's id.}
getOutput:
  description: For the recipient or the admin. The last 256 KiB of each attempt are kept.
  replies: {200: "The output, oldest first; none if `wait` ran out."}
  problems: [forbidden]
  parameters: {id: The delivery's id., limit: "The most items on a page, from 1 to 500. By default 500."}
cancelDelivery:
  description: For the sender or the admin.
  replies: {200: The canceled delivery.}
  problems: [forbidden, delivery_ended]
  parameters: *delivery
retryDelivery:
  description: >-
    For the sender or the admin, and for the recipient if it has failed. A fresh round has today's policy, a new `ttl`
    and the tail of its thread.
  example: {force: false}
  replies: {200: "The delivery, due now."}
  problems: [forbidden, not_retryable, unknown_cause, too_many_hops]
  parameters: *delivery

listAgents:
  description: An agent key is shown the names and descriptions of those that it may send to.
  replies: {200: The agents.}
getAgent:
  description: An agent key can read only its own agent, and is not shown its transport.
  replies: {200: The agent.}
putAgent:
  description: Replacing an agent keeps its signing secret, and ends a hold that began by itself.
  replies: {201: "The new agent, with its `signing_secret`.", 200: The replaced agent.}
  problems: [forbidden, agent_declared, transport_missing]
  example:
    transport: {type: http, url: "https://reviewer.example.com/wake", headers: {X-Team: core}}
    retry: {max_attempts: 5, backoff: {initial: 30s, multiplier: 2, max: 10m}}
    timeout: 30s
    rate_limit: {count: 60, per: 1m}
    rules: [{match: workspace is locked, category: capacity}]
patchAgent:
  description: Header values that the patch does not name are kept, and so is any hold.
  replies: {200: The changed agent.}
  problems: [forbidden, agent_declared]
  body: AgentPatch
  example: {concurrency: 4, rate_limit: null}
deleteAgent:
  replies: {204: Deleted. The admin can still read its history.}
  problems: [forbidden, agent_declared, agent_has_open_deliveries]
deleteSessions:
  description: For the admin, or the agent itself. Without `thread_key`, all of its sessions end. The next one is not told the thread's earlier messages.
  replies: {204: Its next attempt has a new session.}
  parameters: {thread_key: The thread to start afresh.}
rotateSecret:
  replies: {200: "The agent, with its new `signing_secret`."}
  problems: [forbidden]
pauseAgent:
  description: Triggers are still accepted, and their `ttl` keeps running.
  replies: {200: The paused agent.}
  problems: [forbidden]
  example: {reason: Moving to a new host}
resumeAgent:
  replies: {200: The active agent.}
  problems: [forbidden]
getUsage:
  description: For the agent itself or the admin. An attempt counts from when its CLI exited.
  replies: {200: The sums.}
  parameters: {since: Only usage from this time on. By default all that is kept.}
issueKey:
  replies: {201: The new key.}
  problems: [forbidden]
listKeys:
  replies: {200: "The keys, without their secrets."}
  problems: [forbidden]
revokeKey:
  replies: {204: Revoked.}
  problems: [forbidden]
  parameters: {id: The key's id.}

getInbox:
  replies: {200: "The messages; none if `wait` ran out."}
  parameters:
    status: Which messages to list.
    type: Only messages of this type.
    thread_key: *onlyThread
markRead:
  description: A workflow task, a message with `reply` and one that awaits a manual answer stay open. Marks made with an attempt's key count once that attempt succeeds.
  replies: {200: What was marked.}
  example: {ids: [01a2dc28-7e1c-75ac-83d1-104200000004]}
listThreads:
  replies: {200: The threads in which this key's agent sent or received.}
getThreadMessages:
  replies: {200: The messages that this key may see.}
  parameters: {thread_key: The thread to read.}
getActivity:
  replies: {200: "The events. Oldest first, even the last page has a `next_cursor`, from which later events follow."}
  problems: [not_found]
  parameters:
    agent: Only events in which this agent sent or received.
    trigger_id: Only events of this trigger.
    thread_key: *onlyThread
    type: Only events of this type.

claim:
  description: Starts an attempt. Report on it with its `attempt_token`. The reply has the sender's `traceparent`, if any.
  replies: {200: The work to do., 204: "There is nothing to do, or `wait` ran out."}
  problems: [not_a_pull_agent, forbidden]
  parameters: {runner: "Only for a runner, which must then begin the attempt within 30 s. With `cli` or `cli_with_cost`, messages are merged by default. A `budget` in tokens needs one of those, and one in usd the latter."}
claimBatch:
  description: >-
    Starts an attempt for each item, as far as the agent's `concurrency`, rate limit and holds allow. It answers as soon
    as it has one. The list ends early at 4 MiB of messages, or when memory is short.
  replies: {200: "The work to do; none if there is nothing to do, or `wait` ran out. `next_cursor` is always null."}
  problems: [not_a_pull_agent, forbidden]
  parameters: {limit: "The most calls to claim, from 1 to 500. By default 50."}
reportBatch:
  description: For the agent itself or the admin. A report that is refused changes nothing for the others. Repeating the request is harmless.
  replies: {200: "An answer for each report, in the order sent. `next_cursor` is always null."}
  body: ReportBatch
  example:
    reports:
      - {attempt_token: rouse_attempt_…, type: complete, result: {approved: true}}
      - {attempt_token: rouse_attempt_…, type: fail, failure: {error: The workspace is locked, retryable: true}}
      - {attempt_token: rouse_attempt_…, type: heartbeat}
heartbeat:
  replies: {200: The attempt has another `heartbeat_timeout`.}
  problems: &reporting [forbidden, attempt_over]
  parameters: *delivery
beginRun:
  replies: {200: The command may start.}
  problems: [forbidden, attempt_over]
  parameters: *delivery
  example: {cli: claude, host: laptop, directory: /home/wren/project}
reportRunProgress:
  replies: {200: Stop the command unless the attempt is `running` or has `succeeded`.}
  problems: [forbidden, attempt_over]
  parameters: *delivery
  example: {output: [{stream: stdout, end_offset: 8, text: "Reading\n"}], session_id: 6f1c2b9e}
endRun:
  replies: {200: How the attempt has ended. One that was over already stays as it was.}
  problems: [forbidden, attempt_over]
  parameters: *delivery
  example:
    result_json: '"Approved"'
    usage: {input_tokens: 1200, output_tokens: 80}
    turn: {session: {id: 6f1c2b9e, behind: false}, denied_tools: [], succeeded: true}
complete:
  replies: {200: "The delivery is delivered, now or by an earlier report."}
  problems: &answering [forbidden, attempt_over, already_answered, attempt_running, delivery_ended]
  parameters: *delivery
  example: {result: {approved: true}}
fail:
  description: For a manual agent it is final, with the category `refused`.
  replies: {200: The delivery is now retrying or failed.}
  problems: *answering
  parameters: *delivery
  body: FailureEnvelope
  example: {success: false, error: The workspace is locked, retryable: true, retry_after: 30}

startWorkflow:
  replies: {202: The workflow is committed., 200: A repeat. This is the stored workflow.}
  problems:
    [workflow_plan_invalid, workflow_execution_policy_invalid, forbidden, unknown_sender, unknown_cause,
     source_id_reused, too_many_hops, inbox_full]
  example: &plan
    source_id: nightly-review-7
    input: {repo: core}
    tasks:
      - {id: list, agent: lumen, content: "List the open PRs of ${input.repo}"}
      - id: review
        agent: lumen
        depends_on: [list]
        for_each: ${list.result.prs}
        content: Review PR ${item.number}
        execution: {timeout: 10m, retry: {max_attempts: 2}, continue_on_error: true}
      - {id: cool_off, wait: 1h, depends_on: [review], when: {ref: "${review.failed}", equals: true}}
validateWorkflow:
  replies: {200: The plan would be accepted.}
  problems:
    [workflow_plan_invalid, workflow_execution_policy_invalid, forbidden, unknown_sender, unknown_cause,
     too_many_hops, inbox_full]
  example: *plan
listWorkflows:
  replies: {200: "The workflows that this key's agent started; for the admin, all."}
  parameters: {state: Only workflows in this state., thread_key: *onlyThread}
getWorkflow:
  replies: {200: The workflow.}
  parameters: &workflow {id: The workflow's id.}
listInstances:
  replies: {200: The instances. A task without `for_each` has one.}
  parameters: {id: The workflow's id., task: The task's id in the plan., state: Only those in this state. `failed` includes continued failures.}
cancelWorkflow:
  replies: {200: The canceled workflow. Finished results are kept.}
  problems: [workflow_ended]
  parameters: *workflow
retryWorkflow:
  example: {}
  replies: {200: "The workflow, running again."}
  problems: [forbidden, not_retryable, unknown_cause, too_many_hops]
  parameters: *workflow

listSchedules:
  replies: {200: The schedules.}
  problems: [forbidden]
getSchedule:
  replies: {200: The schedule.}
  problems: [forbidden]
  parameters: &schedule {name: "The schedule's name, 1 to 64 of `a-z 0-9 . _ -`."}
putSchedule:
  description: A pause stays, and so does the next tick unless the times have changed.
  replies: {201: The new schedule., 200: The replaced schedule.}
  problems: &savingSource [forbidden, declared, unknown_recipient, unknown_sender, workflow_plan_invalid]
  parameters: *schedule
  example: {cron: 0 9 * * MON-FRI, zone: Europe/Berlin, trigger: {to: lumen, content: "Report for ${tick}"}}
deleteSchedule:
  replies: {204: It is deleted.}
  problems: [forbidden, declared]
  parameters: *schedule
pauseSchedule:
  replies: {200: The paused schedule.}
  problems: [forbidden]
  parameters: *schedule
resumeSchedule:
  description: The ticks of the pause are recorded as skipped.
  replies: {200: The schedule.}
  problems: [forbidden]
  parameters: *schedule
runSchedule:
  description: It runs even while it is paused or its last run is open.
  replies: {202: "The schedule, whose `last` is this run."}
  problems: [forbidden, unknown_recipient, unknown_sender, workflow_plan_invalid, inbox_full, saturated]
  parameters: *schedule
previewSchedule:
  replies: {200: The times.}
  problems: [forbidden]
  example: {cron: 30 2 * * *, zone: Europe/Berlin, after: "2027-03-27T00:00:00Z", count: 3}

listHooks:
  replies: {200: The hooks.}
  problems: [forbidden]
getHook:
  replies: {200: The hook.}
  problems: [forbidden]
  parameters: &hook {name: "The hook's name, 1 to 64 of `a-z 0-9 . _ -`."}
putHook:
  replies: {201: The new hook., 200: The replaced hook.}
  problems: *savingSource
  parameters: *hook
  example:
    verify: github
    secret: the-secret-that-github-has
    when: {ref: "${headers['x-github-event']}", equals: pull_request}
    trigger: {to: lumen, thread_key: "pr:${body.number}", content: "Review ${body.pull_request.html_url}"}
deleteHook:
  replies: {204: It is deleted.}
  problems: [forbidden, declared]
  parameters: *hook
listHookRequests:
  replies: {200: "The requests, which appear within a second or so."}
  problems: [forbidden]
  parameters: *hook

classify:
  description: With `agent`, the answer follows that agent's `rules` and `rerun`.
  replies: {200: The verdict.}
  problems: [not_found]
  example: {text: "Rate limit reached. Try again in 20s.", http_status: 429}

listRetries:
  replies: {200: The deliveries that are `retrying`.}
  problems: [forbidden]
  parameters: {to: *onlyTo, from: *onlyFrom, category: *onlyCategory}
reload:
  description: Only this node reads its file. A mistake in it is a 400, and changes nothing.
  replies: {200: The declarations are in force.}
  problems: [forbidden]
getSummary:
  replies: {200: The summary.}
  problems: [forbidden]
retryAll:
  description: >-
    `filter.state` must be `retrying`, `failed`, `canceled` or `stored`, or `delivered` with `force`. Failed and canceled
    messages that were read are skipped, and so are refusals unless `filter.category` is `refused`.
  replies: {200: How many were retried.}
  problems: [forbidden]
  example: {filter: {state: failed, to: lumen, category: auth}, dry_run: true}
cancelAll:
  description: "`filter.state` must be `queued`, `running` or `retrying`."
  replies: {200: How many were canceled.}
  problems: [forbidden]
  example: {filter: {state: queued, to: lumen}, dry_run: true}
