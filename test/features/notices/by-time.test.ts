import { expect, test } from '@jest/globals';
import { z } from 'zod';
import { parseDuration as ms } from '../../../src/base/duration.ts';
import { raiseOverdueNotices } from '../../../src/features/notices/overdue.ts';
import {
  defineModule,
  parseScript,
  PolicyCatalog,
  Replay,
  scheduleOf,
  simulateScript,
} from '../../../src/policies/index.ts';
import { raiseNotices } from '../../../src/queue/raise-notices.ts';
import { useService } from '../../support/service.ts';
import { until } from '../../support/until.ts';
import { noticeAbout, noticesOf } from './support.ts';

const ONCE = { extends: 'steady', backoff: { use: 'table', delays: [] } };
const service = useService({ policies: { once: ONCE }, defaultPolicy: 'once' });

const steady = new PolicyCatalog().get('steady');
const isFailing = async ({ id }) => (await service.api.webhook(id)).status === 'FAILING';

async function failing() {
  const hook = await service.hook(500);
  await service.api.publish(hook.tenantId);
  await until(() => isFailing(hook));
  return hook;
}

async function messagesAfter(time, { id }) {
  await service.advance(time);
  await Promise.all([raiseOverdueNotices(service.deps), raiseOverdueNotices(service.deps)]);
  return (await noticesOf(service.api, { webhookId: id })).map(({ message }) => message);
}

function noticeTimes(policy, scenario = {}) {
  const { timeline, faults } = simulateScript(policy, { script: parseScript('500'), ...scenario });
  return { times: timeline.filter(({ noticeKind }) => noticeKind).map(({ elapsedMs }) => elapsedMs), faults };
}

test('one event that fails for good brings one notice at 24 hours, and disables nothing', async () => {
  const hook = await failing();
  expect(await messagesAfter('23h 58m', hook)).toEqual([]);
  await service.advance('2m');
  await until(async () => (await noticesOf(service.api, { webhookId: hook.id })).length > 0);
  expect(await messagesAfter('8d', hook)).toEqual([
    expect.stringMatching(/^The webhook is failing \(every attempt has failed for 1d.*\)\. Last status code: 500\.$/),
  ]);
  expect(await isFailing(hook)).toBe(true);
});

test('a webhook that has recovered, or was disabled or deleted, gets none', async () => {
  const [recovered, disabled, deleted] = [await failing(), await failing(), await failing()];
  recovered.answer = 200;
  await service.api.publish(recovered.tenantId);
  await until(async () => !(await isFailing(recovered)));
  await service.api.mutate('disable', { webhookId: disabled.id });
  await service.api.mutate('deleteWebhook', { id: deleted.id });
  for (const hook of [recovered, disabled, deleted]) expect(await messagesAfter('25h', hook)).toEqual([]);
});

test('a notice by time about failed operational events becomes no further event', async () => {
  const watcher = await service.hook(500, { subscribedEvents: ['hookwright.*'] });
  await raiseNotices(service.deps, service.deps.db, [noticeAbout(watcher)]);
  await until(() => isFailing(watcher));
  await service.advance('25h');
  const sql = 'select is_quiet from notice where webhook_id = $1 order by id';
  await until(async () => (await service.deps.db.query(sql, [watcher.id])).length === 2);
  expect(await service.deps.db.query(sql, [watcher.id])).toEqual([{ is_quiet: false }, { is_quiet: true }]);
});

test('a simulation and a replay send it at 24 hours too', () => {
  expect(noticeTimes(steady).times).toEqual([ms('24h')]);
  const replay = new Replay(steady);
  const attempt = { webhookId: 'w', eventType: 'a', cycle: 1, number: 1, headers: {}, decided: { status: 'FAILED' } };
  replay.add({ ...attempt, deliveryId: 'unsent', status: 0, errorCode: 'FILTER', timeMs: 0 });
  replay.add({ ...attempt, deliveryId: 'sent', status: 500, errorCode: 'HTTP_STATUS', timeMs: ms('1h') });
  expect(replay.report(ms('25h'))).toMatchObject({ attempts: 1, notices: { FAILING: { count: 0 } } });
  expect(replay.report(ms('30d')).notices.FAILING).toMatchObject({ count: 1, samples: [{ timeMs: ms('25h') }] });
});

test('a repeat comes on time, but only if an attempt has failed since the last notice', () => {
  const notify = { use: 'thresholds', afterFailingFor: '1h', repeatAfter: '10h' };
  const policy = new PolicyCatalog().draft(null, { notify, backoff: { use: 'table', delays: ['2h'] } });
  expect(noticeTimes(policy).times).toEqual([ms('1h'), ms('11h')]);
});

test.each([
  ['names a time', (_, { incident }) => incident.sinceMs + ms('3h'), [ms('3h')], 0],
  ['names none', undefined, [], 0],
  ['answers nonsense', () => 'soon', [ms('1h')], 1],
])('a custom module that %s', (_, dueAt, times, faultCount) => {
  const decide = () => ({ shouldNotify: false, reason: '' });
  const modules = [defineModule({ slot: 'notify', name: 'own', options: z.object({}), decide, dueAt })];
  const result = noticeTimes(new PolicyCatalog({ modules }).draft(null, { ...ONCE, notify: { use: 'own' } }));
  expect([result.times, result.faults.length]).toEqual([times, faultCount]);
});

test.each([[[500]], [['5xx']]])('the schedule of a policy with %j terminal is that of what it retries', (terminal) => {
  const policy = new PolicyCatalog().draft(null, { extends: 'steady', responses: { use: 'status-rules', terminal } });
  expect(scheduleOf(policy).map(({ delaySeconds }) => delaySeconds)).toEqual([0, 30, 120, 600, 3600, 21_600]);
});
