import { expect, test } from '@jest/globals';
import pg from 'pg';
import { Hookwright } from '../../../src/client/index.ts';
import { Api } from '../../support/api.ts';
import { startTestService, useService } from '../../support/service.ts';
import { until } from '../../support/until.ts';

const service = useService();

async function pollWith(token: string, query = {}, url = service.url) {
  const response = await fetch(`${url}/v1/poll?${new URLSearchParams(query).toString()}`, {
    headers: { authorization: `Bearer ${token}` },
  });
  const text = await response.text();
  const answer = JSON.parse(text);
  return { ...answer, text, status: response.status, ids: answer.events?.map(({ id }) => id) };
}

async function consumer(input = {}, { api, url } = service) {
  const { id, tenantId } = await api.createWebhook({ destination: { use: 'poll' }, ...input });
  const { token } = await api.mutate('rotatePollToken', { webhookId: id }, 'token');
  return { id, tenantId, token, poll: (query = {}) => pollWith(token, query, url) };
}

const waiting = (count = 1, { deps } = service) => until(() => deps.waitingPolls.size === count);
const progress = async (id: string) =>
  (await service.api.webhook(id, 'polling { hasToken lastEventId caughtUpAt undecidedEventId }')).polling;
const whyNot = async (webhookId: string, eventId: string) =>
  (await service.api.call(`{ whyNot(webhookId: "${webhookId}", eventId: "${eventId}") { reason } }`)).reason;

test('reads only what its patterns, channels and filter accept, and makes no deliveries', async () => {
  const wanted = { channels: ['eu'], payload: '{"n":2}' };
  const before = await service.api.publish('narrow', wanted);
  await service.advance('1s');
  const hook = await consumer({
    tenantId: 'narrow',
    subscribedEvents: ['order.*'],
    channels: ['eu'],
    filter: 'payload.n > 1',
  });
  await service.api.publish('another', wanted);
  const ids = await service.api.publishMany('narrow', [
    wanted,
    { ...wanted, type: 'user.created' },
    { ...wanted, channels: ['us'] },
    { ...wanted, payload: '{"n":1}' },
    wanted,
  ]);
  expect(await hook.poll()).toMatchObject({ ids: [ids[0], ids[4]], undecided: [], hasMore: false });
  expect((await hook.poll({ since: '2000-01-01T00:00:00Z' })).ids).toEqual([ids[0], ids[4]]);
  expect(await service.api.deliveries({ webhookId: hook.id })).toEqual([]);
  expect(await Promise.all([before, ...ids.slice(0, 4)].map((id) => whyNot(hook.id, id)))).toEqual([
    'MADE_AFTER_EVENT',
    'NOT_POLLED',
    'NOT_SUBSCRIBED',
    'OTHER_CHANNEL',
    'FILTERED_OUT',
  ]);
});

test('gives a restricted type only to a tenant that is granted it', async () => {
  await service.api.call('mutation { saveEventType(input: { name: "beta.used", restricted: true }) { name } }');
  const [plain, granted] = [await consumer(), await consumer()];
  await service.api.call(
    `mutation { saveTenant(id: "${granted.tenantId}", input: { grantedEvents: ["beta.*"] }) { id } }`,
  );
  await service.api.publish(plain.tenantId, { type: 'beta.used' });
  const id = await service.api.publish(granted.tenantId, { type: 'beta.used' });
  expect([(await plain.poll()).ids, (await granted.poll()).ids]).toEqual([[], [id]]);
});

test('a cursor acknowledges, and a poll without one goes on from there', async () => {
  const hook = await consumer();
  const ids = await service.api.publishMany(hook.tenantId, 3);
  const one = await hook.poll({ first: 2 });
  expect(one).toMatchObject({ ids: ids.slice(0, 2), hasMore: true });
  expect((await hook.poll({ after: '' })).ids).toEqual(ids);
  expect(await progress(hook.id)).toMatchObject({ hasToken: true, lastEventId: null, caughtUpAt: null });

  const two = await hook.poll({ after: one.cursor });
  expect(two.ids).toEqual([ids[2]]);
  expect((await hook.poll()).ids).toEqual([ids[2]]);
  expect([await whyNot(hook.id, ids[1]), await whyNot(hook.id, ids[2])]).toEqual(['POLLED', 'NOT_POLLED']);
  expect((await hook.poll({ after: two.cursor })).ids).toEqual([]);
  expect(await progress(hook.id)).toMatchObject({ lastEventId: ids[2], caughtUpAt: expect.any(String) });
  expect((await (await consumer()).poll({ after: two.cursor })).errors[0].message).toMatch(/^after: is not a cursor/);
});

test('gives payloads byte for byte, and parts large ones over pages', async () => {
  const hook = await consumer();
  const payload = ' { "n": 12345678901234567890.10, "é": "\\u00e9" }\n';
  const large = Array.from({ length: 8 }, () => ({ payload: JSON.stringify('x'.repeat(200_000)) }));
  const ids = await service.api.publishMany(hook.tenantId, [{ payload }, ...large]);
  const page = await hook.poll();
  expect(page.text).toContain(`"payload":${payload}}`);
  expect((await hook.poll({ payloadAsText: true })).events[0].payload).toBe(payload);
  expect(page.hasMore).toBe(true);
  expect([...page.ids, ...(await hook.poll({ after: page.cursor })).ids]).toEqual(ids);
});

test('passes over more events than one step reads', async () => {
  const hook = await consumer({ subscribedEvents: ['rare'] });
  await service.api.publishMany(hook.tenantId, 2100);
  const id = await service.api.publish(hook.tenantId, { type: 'rare' });
  expect((await hook.poll({ wait: 20 })).ids).toEqual([id]);
});

test('names an event on which the filter cannot decide, and gives it once the filter is mended', async () => {
  const hook = await consumer({ filter: 'payload.n > 1' });
  const [odd, plain] = await service.api.publishMany(hook.tenantId, [
    { payload: '{"n":"two"}' },
    { payload: '{"n":2}' },
  ]);
  const page = await hook.poll();
  expect(page).toMatchObject({ ids: [plain], undecided: [{ id: odd, error: expect.any(String) }] });
  await hook.poll({ after: page.cursor });
  expect((await progress(hook.id)).undecidedEventId).toBe(odd);
  expect(await whyNot(hook.id, odd)).toBe('FAILED');
  await service.api.updateWebhook(hook.id, { filter: 'true' });
  expect((await hook.poll({ since: '2000-01-01T00:00:00Z' })).ids).toEqual([odd, plain]);
});

test('does not skip an event that commits late', async () => {
  const hook = await consumer();
  const client = new pg.Client(service.databaseUrl);
  await client.connect();
  try {
    const late = service.deps.ids.next('evt');
    await client.query('begin');
    await client.query(`insert into hookwright.event (id, tenant_id, type, payload) values ($1, $2, 'late', '1')`, [
      late,
      hook.tenantId,
    ]);
    const quick = await service.api.publish(hook.tenantId);
    const during = await hook.poll();
    expect(during).toMatchObject({ ids: [], hasMore: true });
    await client.query('commit');
    expect((await hook.poll({ after: during.cursor })).ids).toEqual([late, quick]);
  } finally {
    await client.end();
  }
});

test('more polls wait than there are connections, and each wakes for its own event alone', async () => {
  const hooks = [];
  for (let count = 0; count < 30; count++) hooks.push(await consumer({ subscribedEvents: ['order.*'] }));
  const polls = hooks.map((hook) => hook.poll({ wait: 60 }));
  await waiting(hooks.length);
  await service.api.publish(hooks[0].tenantId, { type: 'unwanted' });
  const ids = await Promise.all(hooks.map(({ tenantId }) => service.api.publish(tenantId)));
  expect((await Promise.all(polls)).map((page) => page.ids)).toEqual(ids.map((id) => [id]));
});

test('a wait ends empty, or when its caller leaves', async () => {
  const hook = await consumer();
  expect(await hook.poll({ wait: 1 })).toMatchObject({ status: 200, ids: [], cursor: expect.any(String) });
  const leave = new AbortController();
  const pages = new Hookwright({ url: service.url, key: hook.token }).poll({ signal: leave.signal });
  const next = pages.next();
  await waiting();
  leave.abort(new Error('left'));
  await expect(next).rejects.toThrow('left');
  await waiting(0);
});

test.each([
  ['rotatePollToken', 'webhookId', 401],
  ['disable', 'webhookId', 403],
  ['deleteWebhook', 'id', 401],
  ['eraseTenant', 'id', 401],
])('%s ends a waiting poll and refuses the next', async (name, argument, status) => {
  const hook = await consumer();
  const poll = hook.poll({ wait: 60 });
  await waiting();
  await service.api.mutate(name, { [argument]: name === 'eraseTenant' ? hook.tenantId : hook.id }, '__typename');
  expect([(await poll).status, (await hook.poll()).status]).toEqual([status, status]);
});

test('keeps its place through a new token and a time disabled', async () => {
  const hook = await consumer();
  await service.api.publish(hook.tenantId);
  await hook.poll({ after: (await hook.poll()).cursor });
  await service.api.mutate('disable', { webhookId: hook.id });
  const id = await service.api.publish(hook.tenantId);
  expect(await whyNot(hook.id, id)).toBe('DISABLED');
  await service.api.mutate('enable', { webhookId: hook.id });
  const { token } = await service.api.mutate('rotatePollToken', { webhookId: hook.id }, 'token');
  expect((await pollWith(token)).ids).toEqual([id]);
});

test('a token is no key, a key is no token, and the token is not stored', async () => {
  const hook = await consumer();
  expect((await new Api(service.url, hook.token).request('{ me { id } }')).status).toBe(401);
  expect((await pollWith(service.api.token)).status).toBe(401);
  const rows = await service.deps.db.query('select p::text from poller p union all select a::text from audit_entry a');
  expect(JSON.stringify(rows)).not.toContain(hook.token.slice(4));
});

test('refuses what only a webhook that is sent to can do, and bad parameters', async () => {
  const { id, poll } = await consumer();
  const range = `(input: { webhookId: "${id}", since: "2000-01-01T00:00:00Z" }) { __typename }`;
  for (const call of [
    () => service.api.mutate('sendTest', { webhookId: id }, '__typename'),
    () => service.api.call(`mutation { recover${range} }`),
    () => service.api.call(`{ recoveryPreview${range} }`),
  ]) {
    await expect(call()).rejects.toThrow('Nothing is sent to a poll webhook');
  }
  const sent = await service.hook();
  await expect(service.api.updateWebhook(id, { url: sent.url })).rejects.toThrow('to or from "poll"');
  await expect(service.api.updateWebhook(sent.id, { destination: { use: 'poll' } })).rejects.toThrow(
    'to or from "poll"',
  );
  await expect(service.api.mutate('rotatePollToken', { webhookId: sent.id }, 'token')).rejects.toThrow('has no token');
  for (const [name, value] of Object.entries({ wait: 61, first: 0, since: 'soon', cursor: 'x' })) {
    expect(await poll({ [name]: value })).toMatchObject({
      status: 400,
      errors: [{ message: expect.stringMatching(`^${name}: `) }],
    });
  }
});

test('a service that stops answers the polls that wait', async () => {
  const own = await startTestService();
  const poll = (await consumer({}, own)).poll({ wait: 60 });
  await waiting(1, own).finally(() => own.stop());
  expect(await poll).toMatchObject({ status: 200, ids: [] });
});
