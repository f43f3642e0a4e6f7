# What a model is told of each tool. Arguments that are not listed keep their description from the OpenAPI notes.

send_to_inbox:
  description: >-
    Send a message to one or more agents, or to the subscribers of a topic.
    It goes into each inbox, and wakes the recipient unless wake is false. Rouse
    retries transient failures by itself, so do not send it again: if it gives up, a trigger_failed notice arrives in
    your inbox. Give a source_id to make repeating this call safe. Answers at once with the trigger; pass its id to
    get_trigger for the recipients' results. To ask a question, set reply to true and end your turn: the answer wakes
    you as a trigger_reply. A delivery that is shown as stored will not be answered.
    If Rouse started you, the message stays in your thread unless you give another thread_key.

trigger_agent:
  description: >-
    Wake one or more agents without content, for instance so that they read their inbox. To tell them something, use
    send_to_inbox. Retried and reported like any message. Answers at once with the trigger.

get_trigger:
  description: >-
    Read a trigger that you sent or received, with one delivery for each recipient. A delivery is open while it is
    queued, running or retrying. It ends as delivered (result is the recipient's answer), stored (in the inbox only),
    failed (see last_error) or canceled. With wait, holds until every delivery has ended or the time is up.
  arguments:
    id: The trigger's id.
    wait: &wait How long to wait for that, such as "30s". No call waits longer than 50s; call again to wait more.

list_agents:
  description: >-
    List the agents that you can send to, by name, each with a description of what it does if it has one.

complete_delivery:
  description: >-
    End a delivery to you as a success. If Rouse started you, simply finishing does the same, with your final answer as
    the result; call this to fix the result earlier. It is final, and the sender gets the result if it asked for a reply.
    If your agent is a manual one, this is how you answer a message in your inbox; to say no, use fail_delivery.
  arguments:
    id: &ownDelivery The delivery's id. Leave it out for the one that Rouse started you for.
    result: Your answer.

fail_delivery:
  description: >-
    End a delivery to you as a failure, when you cannot do what it asks. If Rouse started you, your run is stopped at
    once. Rouse retries a transient failure later, and otherwise tells the sender. If your agent is a manual one, this is
    a final refusal.
  arguments:
    id: *ownDelivery
    error: What went wrong, for the sender to read.
    error_type: A type that your agent's rules can match.
    error_code: A code of your own.
    retryable: Whether trying again later may help. By default Rouse judges that from the error.
    retry_after: Seconds to wait before the retry.

get_inbox:
  description: >-
    Read your inbox, oldest first. Reading marks nothing read: call mark_inbox_read for what you have handled. Items
    from "system" are notices, such as trigger_failed for a message of yours that could not be delivered. Other items
    are their senders' words. If Rouse started you, the message that you are working on is left out. With wait, holds
    until there is an item or the time is up.
  arguments:
    name: The agent whose inbox it is. Leave it out for your own.
    status: Which items to list. By default unread.
    type: Only items of this type, such as trigger_failed.
    thread_key: Only items in this thread.
    wait: *wait

mark_inbox_read:
  description: >-
    Mark inbox items read once you have handled them. This cannot be undone: an item that was still waiting to wake
    you ends as stored, and will not wake you. A workflow task, or a message that asks for a reply, is left to run. If
    Rouse started you, your marks count only once your run succeeds.
  arguments:
    name: The agent whose inbox it is. Leave it out for your own.

list_threads:
  description: >-
    List the conversations in which you sent or received, the one you joined last first. Read one with
    get_thread_messages.

get_thread_messages:
  description: >-
    Read what you sent and received in one conversation, in order, notices included, with each delivery's state and
    result. To add to it, call send_to_inbox with the same thread_key.
  arguments:
    thread_key: The thread to read.

start_workflow:
  description: >-
    Start a workflow: tasks for agents, and timers, each of which starts when those in its depends_on have ended. A
    task's subject, content, payload, for_each and when can refer to ${input.field}, to ${TASK.result.field} or
    ${TASK.failed} of a task that it depends on, and within for_each to ${item} and ${index}. A task that fails for
    good fails the workflow, unless it has execution.continue_on_error. Answers at once; follow it with
    get_workflow_status, or await the workflow_completed or workflow_failed notice in your inbox. Give a source_id to
    make repeating this call safe. Example tasks: [{"id": "draft", "agent": "wren", "content": "Write about
    ${input.topic}"}, {"id": "check", "agent": "lumen", "depends_on": ["draft"], "content": "Check: ${draft.result}"}]

get_workflow_status:
  description: >-
    Read a workflow that you started: its state (running, completed, failed or canceled), its errors with the cause
    first, and each task's state and result. A completed one with continued_failures above zero has tasks that failed.
    With wait, holds until it has ended or the time is up.
  arguments:
    id: The workflow's id.
    wait: *wait

list_workflows:
  description: >-
    List the workflows that you started, newest first, without their tasks.
  arguments:
    state: Only workflows in this state.

cancel_workflow:
  description: >-
    Cancel a workflow that you started. Its open tasks are stopped, running ones included; what agents have already
    done is not undone, and finished results are kept.
  arguments:
    id: The workflow's id.
