# Every problem code: its status, what it means, and a detail for its example.
invalid_request:
  status: 400
  meaning: A value is missing or wrong. The detail names the field and the cause.
  detail: 'delay: 30 needs a unit, as in "30s" (ms, s, m, h or d)'
unknown_field:
  status: 400
  meaning: A field or query parameter does not exist here. The detail lists those that do.
  detail: "page: is not a known parameter; this endpoint takes limit, cursor"
malformed_json:
  status: 400
  meaning: The body is missing or is not JSON.
  detail: The body is missing or cut short; send one JSON object
limit_exceeded:
  status: 400
  meaning: A value is past a limit. Nothing was stored.
  detail: "wait: must be at most 1m, not 5m"
invalid_cursor:
  status: 400
  meaning: The cursor did not come from this list.
  detail: "cursor: is not a next_cursor of this list"
workflow_plan_invalid:
  status: 400
  meaning: The plan has a cycle, an unknown dependency, a bad reference or another fault. The detail names the task.
  detail: "tasks: needs at least one task"
workflow_execution_policy_invalid:
  status: 400
  meaning: A task's `execution` is not valid.
  detail: "tasks.review.execution.timeout: must be longer than zero"
unauthorized:
  status: 401
  meaning: The key is missing, unknown or revoked.
  detail: "Authorization: the key is unknown or revoked"
forbidden:
  status: 403
  meaning: This key may not do that.
  detail: This needs the admin key
not_found:
  status: 404
  meaning: It does not exist, or this key may not see it.
  detail: There is no agent "lumen"
method_not_allowed:
  status: 405
  meaning: The path takes other methods, which the `Allow` header lists.
  detail: Method 'PATCH' is not supported.
not_acceptable:
  status: 406
  meaning: The `Accept` header rules out JSON.
  detail: "Acceptable representations: [application/json]."
declared:
  status: 409
  meaning: The schedule or hook is declared in the rouse.yaml of a running node.
  detail: The hook github is declared in rouse.yaml; change it there
agent_declared:
  status: 409
  meaning: The agent is declared in rouse.yaml, and can be changed only there.
  detail: Agent lumen is declared in rouse.yaml; change it there, and run rouse reload
agent_has_open_deliveries:
  status: 409
  meaning: The agent cannot be deleted while deliveries to it are open.
  detail: Agent lumen has open deliveries; cancel them or let them end first
transport_missing:
  status: 409
  meaning: The agent has a transport, and the body does not mention one.
  detail: 'Agent lumen has a transport, which this would remove. Give it again, use PATCH to change single fields, or send "transport": null'
delivery_ended:
  status: 409
  meaning: The delivery ended before it could be canceled or answered.
  detail: The delivery has already ended as delivered
workflow_ended:
  status: 409
  meaning: The workflow ended before it could be canceled.
  detail: The workflow has already ended as completed
not_retryable:
  status: 409
  meaning: It cannot be retried as it stands.
  detail: The delivery is running; only one that is retrying or has ended can be retried
not_a_pull_agent:
  status: 409
  meaning: The agent's transport is not `pull`.
  detail: 'Only an agent whose transport is {"type": "pull"} can claim'
attempt_over:
  status: 409
  meaning: The token's attempt has ended, or was superseded or canceled.
  detail: This attempt has ended, or was superseded or canceled; stop working on it
already_answered:
  status: 409
  meaning: A manual agent's delivery has a different answer, which stands.
  detail: admin has already given a different answer, and the delivery is delivered
attempt_running:
  status: 409
  meaning: The agent became manual while an attempt ran. Answer once that has ended.
  detail: An attempt by the agent's earlier transport still runs for this delivery or its thread
body_too_large:
  status: 413
  meaning: The body is over 1 MiB, or 8 MiB for a batch.
  detail: The request body is over the limit of 1 MiB
unsupported_media_type:
  status: 415
  meaning: The body was not sent as `application/json`.
  detail: "Content-Type: must be application/json"
unknown_recipient:
  status: 422
  meaning: A recipient does not exist. Nothing was stored for the others either.
  detail: 'to: there is no agent "lumen"'
unknown_sender:
  status: 422
  meaning: "`from` names no agent."
  detail: 'from: there is no agent "wren" to take the notices; create it first'
unknown_cause:
  status: 422
  meaning: "`caused_by` names no delivery that this key may see."
  detail: 'caused_by: there is no delivery "msg-81"; give the delivery_id of the call that you are handling'
source_id_reused:
  status: 422
  meaning: The sender has used this `source_id` for something else.
  detail: "source_id: already names trigger 01a2dc28-7e1c-75ac-83d1-104200000000, which has another content"
too_many_hops:
  status: 422
  meaning: Agents have woken one another too many times in a row, or have caused too many deliveries that way.
  detail: Agents have woken one another 50 times in a row, which is the limit of hops
reference_unresolved:
  status: 422
  meaning: A hook's template refers to what a request lacks. It is the `error_code` of a `hook_failed` notice.
  detail: 'trigger.content: "${body.title}" is not in the request'
rate_limited:
  status: 429
  meaning: The hook has had as many verified requests as its `rate_limit` allows.
  detail: This hook takes 100 requests in 1m
inbox_full:
  status: 429
  meaning: A recipient has too many open or unread messages.
  detail: "to: lumen has reached the limit of 2000000 open or unread messages"
internal_error:
  status: 500
  meaning: A fault in Rouse, which any call may meet.
  detail: Rouse failed; its log has the cause
saturated:
  status: 503
  meaning: Rouse is too busy. Try again after `Retry-After`; a write may still have been stored.
  detail: Rouse has more requests than it can take. Try again shortly; repeating a request that has a source_id is safe
database_unavailable:
  status: 503
  meaning: The database is away, read-only or out of disk. Try again after `Retry-After`; a write may still have been stored.
  detail: The database is not answering. Try again shortly; repeating a request that has a source_id is safe
