import { describe, expect, test } from '@jest/globals';
import { ownFaults } from '../../src/db/migrations/own-faults.ts';
import { serviceFaultsOf } from '../../src/features/webhooks/service-faults.ts';
import { defineSigner, MASK } from '../../src/transport/index.ts';
import { startTestService, useService } from '../support/service.ts';
import { eventually, until } from '../support/until.ts';
import { reaches } from './support.ts';

const TOKEN = 'the-signers-own/token';
let isBroken = false;
const signer = defineSigner({
  name: 'vendor',
  safeToLog: ['x-vendor-time'],
  sign({ secrets }) {
    if (isBroken) throw new RangeError(`Refused ${TOKEN}\n    at ${secrets[0]}:1:1`);
    return { Authorization: `Bearer ${TOKEN}`, 'X-Vendor-Time': 'half past two', 'Content-Type': 'text/json' };
  },
});
const service = useService({ signers: [signer] });

const notices = () => service.deps.db.query(`select tenant_id, message from notice where kind = 'SERVICE_FAULT'`);
const waitsFor = ({ api }, { id }, waitingFor) =>
  eventually(async () => expect(await api.deliveries({ webhookId: id }, 'waitingFor')).toEqual([{ waitingFor }]));

async function whyNot({ api }, { id }) {
  const [{ eventId }] = await api.deliveries({ webhookId: id }, 'eventId');
  return api.call(`{ whyNot(webhookId: "${id}", eventId: "${eventId}") { reason message } }`);
}

async function lastAttemptOf({ id }) {
  const fields = 'lastAttempt { responseBody requestHeaders { name value } }';
  const [{ lastAttempt }] = await service.api.deliveries({ webhookId: id }, fields);
  const headers = Object.fromEntries(lastAttempt.requestHeaders.map(({ name, value }) => [name, value]));
  return { headers, body: lastAttempt.responseBody };
}

describe("a signer's headers", () => {
  test('are sent as written, and masked in the log and in echoes unless declared safe', async () => {
    let sent;
    const echo = ({ headers }, response) => {
      sent = response.req.rawHeaders.join('|');
      response.end(`${encodeURIComponent(headers.authorization)} at ${headers['x-vendor-time']}`);
    };
    const hook = await service.hook(echo, { signer: 'vendor' });
    await service.api.publish(hook.tenantId);
    await reaches(service, hook, 'DELIVERED');
    expect(sent).toContain(`|Authorization|Bearer ${TOKEN}|X-Vendor-Time|half past two|`);
    expect(sent.match(/content-type\|[^|]*/gi)).toEqual(['Content-Type|text/json']);
    expect(await lastAttemptOf(hook)).toMatchObject({
      headers: { authorization: MASK, 'x-vendor-time': 'half past two' },
      body: `Bearer%20${MASK} at half past two`,
    });
  });

  test('that an earlier version logged in clear are masked by the migration', async () => {
    const hook = await service.hook((_, response) => void response.end(`got ${TOKEN}.`));
    await service.api.publish(hook.tenantId);
    await reaches(service, hook, 'DELIVERED');
    const stored = {
      'webhook-signature': 'v1,abc',
      authorization: `Bearer ${TOKEN}`,
      'webhook-timestamp': '1',
      'x-key': MASK,
    };
    await service.deps.db.transaction(async (session) => {
      await session.query('update attempt set request_headers = $2 where webhook_id = $1', [hook.id, stored]);
      await session.query('alter table lane drop fault');
      await new ownFaults().up(session.orm.queryRunner);
    });
    expect(await lastAttemptOf(hook)).toMatchObject({
      headers: { ...stored, authorization: MASK },
      body: `got ${MASK}.`,
    });
  });
});

test('a signer that throws is named by every process, logged once and noticed once, without its words', async () => {
  const other = await startTestService({ databaseUrl: service.databaseUrl }, { role: 'api' });
  try {
    isBroken = true;
    const hooks = [await service.hook(200, { signer: 'vendor' }), await service.hook(200, { signer: 'vendor' })];
    for (const hook of hooks) await service.api.publish(hook.tenantId);
    for (const hook of hooks) await waitsFor(other, hook, 'SERVICE_FAULT');
    expect(await whyNot(other, hooks[0])).toEqual({
      reason: 'SERVICE_FAULT',
      message: expect.stringContaining('signer fails'),
    });
    await until(async () => (await notices()).length > 0);

    isBroken = false;
    for (const hook of hooks) await reaches(service, hook, 'DELIVERED');
    await eventually(async () => expect(await serviceFaultsOf(other.deps, [hooks[0].id])).toEqual([null]));
    expect(await service.api.deliveries({ webhookId: hooks[0].id }, 'attemptCount')).toEqual([{ attemptCount: 1 }]);
    const message = expect.stringMatching(/"vendor" failed: it threw RangeError: \*{4} at .*service-faults\.test/);
    expect(await notices()).toEqual([{ tenant_id: null, message }]);
    expect(service.logLines.filter((line) => line.includes('a fault of ours'))).toHaveLength(1);
    expect(service.logLines.join() + JSON.stringify(await notices())).not.toMatch(/signers-own|whsec_/);
  } finally {
    isBroken = false;
    await other.stop();
  }
});

test.each([
  ['a missing signer', `signer = 'gone'`, 'signer fails or is missing'],
  ['secrets that do not open', `credentials = credentials || '\\x00'::bytea`, 'cannot be decrypted'],
])('%s is named until its delivery is cancelled', async (_, change, cause) => {
  const hook = await service.hook();
  await service.deps.db.query(`update webhook set ${change} where id = $1`, [hook.id]);
  await service.api.publish(hook.tenantId);
  await waitsFor(service, hook, 'SERVICE_FAULT');
  expect((await whyNot(service, hook)).message).toContain(cause);

  const [{ id }] = await service.api.deliveries({ webhookId: hook.id }, 'id');
  await service.api.call(`mutation { cancelDelivery(deliveryId: "${id}") { id } }`);
  await eventually(async () => expect(await serviceFaultsOf(service.deps, [hook.id])).toEqual([null]));
  expect(hook.requests).toEqual([]);
});

test('a delivery that its filter could not decide is explained by the filter, not as a failed request', async () => {
  const hook = await service.hook(200, { filter: 'payload.total > 100' });
  await service.api.publish(hook.tenantId, { payload: '{"total":"50"}' });
  expect(await whyNot(service, hook)).toEqual({
    reason: 'FAILED',
    message: expect.stringMatching(/^It was not sent\. .*filter.* Use retry to send it as it is/),
  });
});
