import { once } from 'node:events';
import { get } from 'node:http';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { useService } from '../../support/service.ts';
import { eventually } from '../../support/until.ts';
import { drained, policies } from '../recovery/support.ts';

const service = useService({ policies });

const ODD_PAYLOAD = '{ "id":9007199254740993,\n"a":1.0, "b":"\\u0000 \\ud800 😀" }';

function download(path, { token } = service.api) {
  return fetch(`${service.url}/export/${path}`, { headers: { authorization: `Bearer ${token}` } });
}

const rowsAt = async (path, api?) => (await download(path, api)).json();
const parseLines = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('a small log', () => {
  let hook, failedId, deliveredId;

  beforeAll(async () => {
    const headers = [{ name: 'Authorization', value: 'Bearer top-secret' }];
    hook = await service.hook(({ body }) => (body.includes('"a"') ? 400 : 200), { policy: 'mixed', headers });
    [failedId, deliveredId] = await service.api.publishMany(hook.tenantId, [
      { payload: ODD_PAYLOAD },
      { type: 'other' },
    ]);
    await drained(service, hook.id);
    await service.api.mutate('retryFailed', { webhookId: hook.id }, 'retried');
    await drained(service, hook.id);
  });

  test('deliveries come with their attempts, their payloads unchanged, and no secret', async () => {
    const text = await (await download(`deliveries?webhookId=${hook.id}`)).text();
    const [shown] = await service.api.deliveries({ eventId: failedId });
    expect(JSON.parse(text)).toMatchObject([
      { eventId: deliveredId, status: 'DELIVERED', attempts: [{ isSuccessful: true }] },
      { id: shown.id, status: 'FAILED', payload: ODD_PAYLOAD, finishedAt: shown.finishedAt, attempts: shown.attempts },
    ]);
    expect(JSON.parse(text)[1].attempts[1].requestHeaders).toMatchObject({ 'webhook-id': failedId });
    expect(text).toMatch(/"authorization"/i);
    for (const secret of ['top-secret', hook.secret]) expect(text).not.toContain(secret);
  });

  test('each log takes the filters of its list, as people type them', async () => {
    const of = `tenantId=${hook.tenantId}`;
    expect(await rowsAt(`deliveries?${of}&status=failed,pending&status=ATTEMPTING`)).toMatchObject([
      { eventId: failedId },
    ]);
    expect(await rowsAt(`events?${of}&type=other&since=2000-01-01T00:00:00+02:00`)).toMatchObject([
      { id: deliveredId },
    ]);
    expect(await rowsAt(`attempts?${of}&isSuccessful=false&responseStatus=400`)).toMatchObject([
      { cycle: 2 },
      { cycle: 1 },
    ]);
    expect(await rowsAt(`attempts?${of}&until=2000-01-01T00:00:00Z`)).toEqual([]);
  });

  test.each(['deliveries', 'events', 'attempts'])(
    "%s are confined to the key's tenant, and need the scope",
    async (log) => {
      const stranger = await service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: 'stranger' });
      expect(await rowsAt(log, stranger)).toEqual([]);
      expect(await rowsAt(`${log}?tenantId=${hook.tenantId}`, stranger)).toEqual([]);
      expect((await download(log, await service.api.withKey({ scopes: ['EVENTS_PUBLISH'] }))).status).toBe(403);
      expect((await download(log, { token: 'unknown' })).status).toBe(401);
    },
  );

  test.each([
    ['deliveries?format=xml', 'format'],
    ['deliveries?webhook=x', 'webhook'],
    ['deliveries?status=LOST', 'status'],
    ['deliveries?responseStatus=5xx', 'responseStatus'],
    ['deliveries?responseStatus=5000', 'responseStatus'],
    ['events?since=yesterday', 'since'],
    ['events?type=a*', 'type'],
    ['events?tenantId=', 'tenantId'],
    ['events?tenantId=%00', 'tenantId'],
    ['events?tenantId=a&tenantId=b', 'tenantId'],
    ['attempts?isSuccessful=maybe', 'isSuccessful'],
  ])('%s is refused before anything is streamed', async (path, name) => {
    const response = await download(path);
    expect(response.status).toBe(400);
    expect((await response.json()).errors[0].message).toContain(`${name}: `);
  });
});

test('a log of many pages has every row once, in both formats', async () => {
  const ids = await service.api.publishMany('many', 1203);
  const lines = parseLines(await (await download('events?tenantId=many&format=jsonl')).text());
  expect(lines.map(({ id }) => id)).toEqual(ids);
  expect(await rowsAt('events?tenantId=many')).toEqual(lines);
});

describe('a reader that stalls on large payloads', () => {
  let ids;

  beforeAll(async () => {
    ids = Array.from({ length: 1000 }, () => service.deps.ids.next('evt'));
    await service.deps.db.query(
      `insert into event (id, tenant_id, type, payload)
       select id, 'large', 'a', '"' || repeat('x', case when n <= 40 then 1000000 else 1 end) || '"'
       from unnest($1::text[]) with ordinality as made(id, n)`,
      [ids],
    );
  });

  async function stall(key) {
    const headers = { authorization: `Bearer ${key.token}` };
    const [response] = await once(
      get(`${service.url}/export/events?format=jsonl`, { headers, agent: false }),
      'response',
    );
    return response;
  }

  const largeKey = () => service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: 'large' });

  test('holds no transaction, is not read ahead of, and gets a broken file if the export fails', async () => {
    const key = await largeKey();
    const response = await stall(key);
    await eventually(async () => {
      const sql = `select from pg_stat_activity where datname = current_database() and state = 'idle in transaction'`;
      expect(await service.deps.db.query(sql)).toEqual([]);
    });
    await service.api.mutate('revokeApiKey', { id: key.keyId });

    let text = '';
    await expect(async () => {
      for await (const chunk of response) text += chunk;
    }).rejects.toThrow('aborted');
    expect(text).toContain(ids[0]);
    expect(() => parseLines(text)).toThrow('JSON');
  });

  test('counts towards a limit for its tenant alone', async () => {
    const key = await largeKey();
    const responses = await Promise.all(Array.from({ length: 8 }, () => stall(key)));
    expect((await download('attempts', key)).status).toBe(429);
    expect(await rowsAt('attempts?tenantId=nobody')).toEqual([]);
    for (const response of responses.slice(1)) response.destroy();
    await eventually(async () => expect(await rowsAt('attempts', key)).toEqual([]));
    // The one left open must not keep the service from stopping.
    responses[0].on('error', () => {});
  });
});
