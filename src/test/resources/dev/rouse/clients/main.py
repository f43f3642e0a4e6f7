"""The README's first trigger, and one use of each other way in, through the generated client."""
import os

import openapi_client as rouse


def client(key):
    return rouse.ApiClient(rouse.Configuration(host=os.environ["ROUSE_URL"], access_token=key))


admin = client(os.environ["ROUSE_KEY"])
agents, triggers, deliveries = rouse.AgentsApi(admin), rouse.TriggersApi(admin), rouse.DeliveriesApi(admin)

http = rouse.TransportHttp(type="http", url=os.environ["DOWN_URL"], method="PUT", body={"text": "${call.content}"})
reviewer = agents.put_agent(
    "py-reviewer",
    rouse.AgentSpec(transport=rouse.Transport(http), retry=rouse.Retry(backoff=rouse.Backoff(["10ms", "10ms"]))))
assert reviewer.retry.to_dict()["backoff"] == ["10ms", "10ms"], reviewer
assert reviewer.transport.to_dict()["body"] == {"text": "${call.content}"}, reviewer

sent = triggers.send_trigger(
    rouse.TriggerRequest(to=["counter", "py-reviewer"], content="Please review PR 32", thread_key="py"))
ended = triggers.get_trigger(sent.id, wait="30s")
outcomes = {delivery.to: delivery.result or delivery.last_error.category for delivery in ended.deliveries}
assert outcomes == {"counter": 4, "py-reviewer": "network"}, ended
notice = rouse.InboxApi(admin).get_inbox("admin", thread_key="py", wait="30s").items[0]
assert notice.content.startswith("Trigger to py-reviewer failed after 3 attempts"), notice
failed = deliveries.get_delivery(deliveries.list_deliveries(to="py-reviewer").items[0].id)
assert len(failed.attempts) == 3, failed

agents.put_agent("py-puller", rouse.AgentSpec.from_dict({"transport": {"type": "pull"}, "subscribes": ["py.*"]}))
triggers.send_trigger(rouse.TriggerRequest(topic="py.done", payload={"pr": [32]}))
call = rouse.AttemptsApi(admin).claim("py-puller", wait="30s")
assert call.payload == {"pr": [32]}, call
completed = rouse.AttemptsApi(client(call.attempt_token)).complete(call.delivery_id, rouse.AttemptCompletion(result=1))
assert completed.state == "delivered", completed

workflows = rouse.WorkflowsApi(admin)
workflow = workflows.start_workflow(rouse.WorkflowRequest(
    thread_key="py-plan",
    overlap="replace",
    output={"words": "${b.result}"},
    tasks=[rouse.TaskRequest(id="a", agent="counter", content="x y"),
           rouse.TaskRequest(id="b", agent="counter", depends_on=["a"], content="got ${a.result} words")]))
workflow = workflows.get_workflow(workflow.id, wait="30s")
assert workflow.output == {"words": 3}, workflow

schedule = rouse.SchedulesApi(admin).put_schedule("py-report", rouse.ScheduleSpec(
    cron="0 9 * * MON-FRI", zone="Europe/Berlin", trigger={"to": "counter", "content": "${tick}"}))
assert len(schedule.next) == 5 and all(time.weekday() < 5 for time in schedule.next), schedule
hook = rouse.HooksApi(admin).put_hook("py-hook", rouse.HookSpec(
    verify="token", secret="a-token-of-the-test", when={"ref": "${body.n}", "in": [1]}, trigger={"to": "counter"}))
assert hook.when == {"ref": "${body.n}", "in": [1]}, hook
print("All went well")
