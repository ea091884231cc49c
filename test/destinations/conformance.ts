import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { Webhook } from 'standardwebhooks';
import { createAuthority } from '../support/certificates.ts';
import { startTestService, type TestService } from '../support/service.ts';
import { until } from '../support/until.ts';
import type { Relay } from './relay.ts';

export interface Arrived {
  headers: Record<string, string>;
  body: string;
  /** The group or partition key. */
  key?: string;
}

export interface Inbox {
  /** The `url` or `destination` of a webhook that sends here through the relay. */
  address(password?: string): Record<string, unknown>;
  /** All that has arrived so far, in the order of arrival. */
  read(): Promise<Arrived[]>;
}

/** A real server of one kind, behind a relay that ends TLS. */
export interface Subject {
  relay: Relay;
  password: string;
  /** A webhook's address that the server answers with "not found". */
  missing: Record<string, unknown>;
  refusalCode: 'HTTP_STATUS' | 'BROKER';
  newInbox(): Promise<Inbox>;
  restart(): Promise<void>;
  stop(): Promise<void>;
}

const POLICIES = {
  eager: { backoff: { use: 'table', delays: Array(40).fill('1s') }, timeout: '30s' },
  hasty: { backoff: { use: 'table', delays: ['1h'] }, timeout: '1s' },
};

export function destination(use: string, options: object) {
  return { destination: { use, options: JSON.stringify(options) } };
}

async function startProxy() {
  const targets: string[] = [];
  const server = createServer().on('connect', ({ url }, client) => {
    targets.push(url!);
    const upstream = connect(Number(url!.split(':')[1]), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    pipeline(client, upstream, client, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, targets, close: () => server.close() };
}

/**
 * What every kind of destination must do. A payload of `tooManyBytes` is past the kind's limit, if it has one. The
 * result serves the kind's own tests, once `beforeAll` has run.
 */
export function conformance<S extends Subject>(start: (tls: object) => Promise<S>, tooManyBytes?: number) {
  let subject: S;
  let service: TestService;
  let ca: string;

  beforeAll(async () => {
    const authority = await createAuthority();
    ca = authority.ca;
    subject = await start(await authority.issue());
    const config = { allowNetworks: ['127.0.0.1/32'], policies: POLICIES, limits: { payloadBytes: 2_000_000 } };
    service = await startTestService(config, { transport: { ca } });
  }, 240_000);
  afterAll(async () => {
    await service?.stop();
    await subject?.stop();
  });

  async function hook(input: object = {}) {
    const inbox = await subject.newInbox();
    return { inbox, ...(await service.api.createWebhook({ ...inbox.address(), ...input })) };
  }

  function arrived(inbox: Inbox, count: number) {
    return until(async () => {
      const messages = await inbox.read();
      return messages.length >= count ? messages : null;
    }, 60_000);
  }

  /** The webhook's deliveries, once each has had an attempt. */
  function attempted(webhookId: string) {
    return until(async () => {
      const deliveries = await service.api.deliveries({ webhookId });
      return deliveries.every(({ attemptCount }) => attemptCount > 0) ? deliveries : null;
    }, 60_000);
  }

  /** Moves the clock on until the webhook has nothing left to retry. */
  function delivered(webhookId: string) {
    return until(async () => {
      await service.advance('2s');
      const deliveries = await service.api.deliveries({ webhookId }, 'status');
      return deliveries.every(({ status }) => status === 'DELIVERED');
    }, 90_000);
  }

  function sendTest(webhookId: string, through = service) {
    return through.api.mutate('sendTest', { webhookId }, 'isSuccessful responseStatus errorCode error');
  }

  test('a message arrives with its id, type and a signature that verifies, and is logged as a success', async () => {
    const { id, tenantId, secret, inbox } = await hook();
    const eventId = await service.api.publish(tenantId, { payload: '{"n":12345678901234567890,"s":"é 🙂 <&>"}' });
    const [{ headers, body }] = (await arrived(inbox, 1)) as [Arrived];
    expect(body).toContain('"data":{"n":12345678901234567890,"s":"é 🙂 <&>"}');
    expect(headers).toMatchObject({ 'webhook-id': eventId, 'webhook-event-type': 'order.created' });
    const signedAt = new Date(Number(headers['webhook-timestamp']) * 1000);
    expect(headers['webhook-signature']).toBe(new Webhook(secret).sign(eventId, signedAt, body));
    expect(await attempted(id)).toMatchObject([
      { status: 'DELIVERED', attempts: [{ isSuccessful: true, responseStatus: 200, errorCode: null }] },
    ]);
  });

  test('sendTest sends one message', async () => {
    const { id, inbox } = await hook();
    expect(await sendTest(id)).toMatchObject({ isSuccessful: true, responseStatus: 200 });
    expect(await arrived(inbox, 1)).toMatchObject([{ headers: { 'webhook-event-type': 'hookwright.test' } }]);
  });

  test('a refusal is a failed attempt, which the policy retries', async () => {
    const { id, tenantId } = await service.api.createWebhook({ ...subject.missing, policy: 'eager' });
    await service.api.publish(tenantId);
    const [{ status, attempts }] = await attempted(id);
    expect(status).toBe('ATTEMPTING');
    expect(attempts[0]).toMatchObject({ isSuccessful: false, responseStatus: 404, errorCode: subject.refusalCode });
    await service.api.mutate('deleteWebhook', { id });
  });

  test('bad credentials are a 401 that does not repeat them, and the right ones work at once', async () => {
    const inbox = await subject.newInbox();
    const { id } = await service.api.createWebhook(inbox.address('not-the-password'));
    const result = await sendTest(id);
    expect(result).toMatchObject({ responseStatus: 401, errorCode: subject.refusalCode });
    expect(result.error).not.toContain('not-the-password');
    expect(await inbox.read()).toEqual([]);

    const shown = await service.api.updateWebhook(id, inbox.address(), 'url destination { options }');
    expect(JSON.stringify(shown)).not.toContain(subject.password);
    expect(await sendTest(id)).toMatchObject({ isSuccessful: true });
  });

  test('the events of one ordering key arrive in order', async () => {
    const { tenantId, inbox } = await hook({ ordered: true, format: 'RAW' });
    const events = Array.from({ length: 30 }, (_, n) => ({ payload: `{"n":${n}}`, orderingKey: `key-${n % 3}` }));
    await service.api.publishMany(tenantId, events);
    const numbers = (await arrived(inbox, 30)).map(({ body }) => JSON.parse(body).n as number);
    for (const key of [0, 1, 2]) {
      expect(numbers.filter((n) => n % 3 === key)).toEqual(Array.from({ length: 10 }, (_, n) => n * 3 + key));
    }
  });

  test('a batch is one message', async () => {
    const { id, tenantId, inbox } = await hook({ format: 'BATCH', batchSize: 5 });
    const eventIds = await service.api.publishMany(tenantId, 20);
    await delivered(id);
    const messages = await until(async () => {
      const all = await inbox.read();
      return all.flatMap(({ body }) => JSON.parse(body)).length >= 20 ? all : null;
    });
    expect(messages.length).toBeLessThan(20);
    expect(
      messages
        .flatMap(({ body }) => JSON.parse(body))
        .map(({ event_id }) => event_id)
        .sort(),
    ).toEqual(eventIds.toSorted());
  });

  test('a server that hangs times out, delays no other webhook, and is sent to again afterwards', async () => {
    const { id, tenantId, inbox } = await hook();
    const other = await service.hook(200, { tenantId });
    expect(await sendTest(id)).toMatchObject({ isSuccessful: true });
    const hasty = await hook({ policy: 'hasty' });
    subject.relay.isHanging = true;
    try {
      await service.api.publishMany(tenantId, 5);
      await other.received(5);
      expect(await service.api.deliveries({ webhookId: id }, 'attemptCount')).toEqual(
        Array(5).fill({ attemptCount: 0 }),
      );
      expect(await sendTest(hasty.id)).toMatchObject({ responseStatus: 0, errorCode: 'TIMEOUT' });
    } finally {
      subject.relay.isHanging = false;
      subject.relay.drop();
    }
    await until(async () => {
      await service.advance('1m');
      return (await service.api.deliveries({ webhookId: id }, 'status')).every(({ status }) => status === 'DELIVERED');
    }, 60_000);
    await arrived(inbox, 6);
  }, 120_000);

  test('a restart in mid-stream loses nothing', async () => {
    const { id, tenantId, inbox } = await hook({ policy: 'eager', ratePerSecond: 40 });
    const eventIds = await service.api.publishMany(tenantId, 80);
    await until(async () =>
      (await service.api.deliveries({ webhookId: id }, 'status')).some(({ status }) => status === 'DELIVERED'),
    );
    await subject.restart();
    await delivered(id);
    await until(async () => {
      const ids = new Set((await inbox.read()).map(({ headers }) => headers['webhook-id']));
      return eventIds.every((eventId) => ids.has(eventId));
    }, 60_000);
  }, 240_000);

  if (tooManyBytes)
    test('a message past the size limit fails at once and says so, and those beside it arrive', async () => {
      const { id, tenantId } = await hook({ policy: 'eager' });
      const large = { payload: JSON.stringify('x'.repeat(tooManyBytes)) };
      await service.api.publishMany(tenantId, [{}, large, {}, {}]);
      const deliveries = await attempted(id);
      const failed = {
        status: 'FAILED',
        attempts: [{ responseStatus: 413, errorCode: 'TOO_LARGE', error: expect.stringMatching(/bytes|larger/) }],
      };
      const sent = { status: 'DELIVERED' };
      expect(deliveries).toMatchObject([sent, failed, sent, sent]);
    });

  test('every connection goes through the proxy, and a certificate that is not trusted is refused', async () => {
    const proxy = await startProxy();
    const proxied = await startTestService({ proxyUrl: proxy.url }, { transport: { ca } });
    const distrustful = await startTestService();
    try {
      const inbox = await subject.newInbox();
      const before = subject.relay.accepted;
      const { id } = await proxied.api.createWebhook(inbox.address());
      expect(await sendTest(id, proxied)).toMatchObject({ isSuccessful: true });
      expect(proxy.targets).toEqual(Array(subject.relay.accepted - before).fill(subject.relay.address));

      const other = await distrustful.api.createWebhook(inbox.address());
      expect(await sendTest(other.id, distrustful)).toMatchObject({ errorCode: 'TLS' });
    } finally {
      await Promise.all([proxied.stop(), distrustful.stop()]);
      proxy.close();
    }
  }, 120_000);

  return { subject: () => subject, service: () => service, hook, arrived, sendTest };
}
