// The README's first trigger, and one use of each other way in, through the generated client.
import assert from 'node:assert/strict';
import * as rouse from './client/index';

const settings = new rouse.Configuration({basePath: process.env.ROUSE_URL, accessToken: process.env.ROUSE_KEY});
const agents = new rouse.AgentsApi(settings);
const triggers = new rouse.TriggersApi(settings);
const inbox = new rouse.InboxApi(settings);
const deliveries = new rouse.DeliveriesApi(settings);
const workflows = new rouse.WorkflowsApi(settings);

async function main() {
  const reviewer = await agents.putAgent({
    name: 'ts-reviewer',
    agentSpec: {
      transport: {type: 'http', url: process.env.DOWN_URL!, method: 'PUT', body: {text: '${call.content}'}},
      retry: {backoff: ['10ms', '10ms']},
    },
  });
  assert.deepEqual(reviewer.retry?.backoff, ['10ms', '10ms']);
  assert.equal(reviewer.transport?.type, 'http');

  const sent = await triggers.sendTrigger({
    triggerRequest: {to: ['counter', 'ts-reviewer'], content: 'Please review PR 32', threadKey: 'ts'},
  });
  const ended = await triggers.getTrigger({id: sent.id, wait: '30s'});
  assert.deepEqual(
    Object.fromEntries(ended.deliveries.map(delivery => [delivery.to, delivery.result ?? delivery.lastError?.category])),
    {'counter': 4, 'ts-reviewer': 'network'});
  const notices = await inbox.getInbox({name: 'admin', threadKey: 'ts', wait: '30s'});
  assert.match(notices.items[0].content!, /^Trigger to ts-reviewer failed after 3 attempts/);
  const failed = await deliveries.listDeliveries({to: 'ts-reviewer'});
  assert.equal((await deliveries.getDelivery({id: failed.items[0].id})).attempts?.length, 3);

  await agents.putAgent({name: 'ts-puller', agentSpec: {transport: {type: 'pull'}, subscribes: ['ts.*']}});
  await triggers.sendTrigger({triggerRequest: {topic: 'ts.done', payload: {pr: [32]}}});
  const call = await new rouse.AttemptsApi(settings).claim({name: 'ts-puller', wait: '30s'});
  assert.deepEqual(call?.payload, {pr: [32]});
  const attempt = new rouse.Configuration({basePath: process.env.ROUSE_URL, accessToken: call!.attemptToken!});
  const completed = await new rouse.AttemptsApi(attempt).complete({id: call!.deliveryId, attemptCompletion: {result: 1}});
  assert.equal(completed.state, 'delivered');

  const workflow = await workflows.startWorkflow({
    workflowRequest: {
      threadKey: 'ts-plan',
      overlap: 'replace',
      output: {words: '${b.result}'},
      tasks: [{id: 'a', agent: 'counter', content: 'x y'}, {id: 'b', agent: 'counter', dependsOn: ['a'], content: 'got ${a.result} words'}],
    },
  });
  assert.deepEqual((await workflows.getWorkflow({id: workflow.id, wait: '30s'})).output, {words: 3});

  const schedule = await new rouse.SchedulesApi(settings).putSchedule({
    name: 'ts-report',
    scheduleSpec: {cron: '0 9 * * MON-FRI', zone: 'Europe/Berlin', trigger: {to: 'counter', content: '${tick}'}},
  });
  // The generator leaves the times in a list as text.
  assert.equal(schedule.next.filter(time => new Date(time) > new Date()).length, 5);
  const hook = await new rouse.HooksApi(settings).putHook({
    name: 'ts-hook',
    hookSpec: {verify: 'token', secret: 'a-token-of-the-test', when: {ref: '${body.n}', in: [1]}, trigger: {to: 'counter'}},
  });
  assert.deepEqual(hook.when, {ref: '${body.n}', in: [1]});
  console.log('All went well');
}

main().catch(async error => {
  console.error(error.response ? await error.response.text() : error);
  process.exit(1);
});
