import { afterEach, expect, jest, test } from '@jest/globals';
import { Webhook } from 'svix';
import { ADMIN_KEY } from '../../support/keys.ts';
import { runCli } from '../../support/process.ts';
import { useService } from '../../support/service.ts';
import { endpointsOf, SECRET, startSvix, TOKEN, type Endpoint } from './mock.ts';

jest.setTimeout(120_000);

// None of these defaults may reach an imported endpoint.
const service = useService({
  webhooks: { defaults: { format: 'BATCH', signatureScheme: 'ED25519', subscribedEvents: ['other.*'] } },
});
let svix: Awaited<ReturnType<typeof startSvix>>;
afterEach(() => svix.close());

const run = (args: string[] = [], token = TOKEN) =>
  runCli(['import', 'svix', '--from', svix.url, ...args], {
    env: { HOOKWRIGHT_URL: service.url, HOOKWRIGHT_KEY: ADMIN_KEY, SVIX_AUTH_TOKEN: token },
  });

async function report(...args: string[]) {
  const { code, stdout, stderr } = await run(['--json', ...args]);
  if (!stdout) throw new Error(stderr);
  const result = JSON.parse(stdout);
  const findings = result.notCarried.map(({ effect, origin, message }) => `${effect} ${origin}: ${message}`);
  return { code, ...result, findings };
}

async function webhooksOf(tenantId: string) {
  const fields = 'id uid status description metadata ratePerSecond publicKey';
  const { nodes } = await service.api.call(`{ webhooks(filter: { tenantId: "${tenantId}" }) { nodes { ${fields} } } }`);
  return Object.fromEntries(nodes.map((webhook) => [webhook.uid, webhook]));
}

const oneApplication = (uid: string, endpoints: Endpoint[]) => ({
  'event-type': [],
  app: [{ id: `app_${uid}`, uid, name: uid }],
  ...endpointsOf(`app_${uid}`, endpoints),
});

test('receivers get the events, body, headers and signature that Svix gave them', async () => {
  const [all, typed, older, regional] = [1, 2, 3, 4].map(() => service.receiver.endpoint());
  const headers = { headers: { 'X-Team': 'billing', 'X-Area': 'north' }, sensitive: [] };
  svix = await startSvix({
    'event-type': [],
    app: [
      { id: 'app_1', name: 'Without a uid' },
      { id: 'app_2', name: 'Empty' },
      { id: 'app_3', uid: 'acme', name: 'Acme', throttleRate: 500 },
    ],
    ...endpointsOf('app_1', [{ id: 'ep_0', url: all.url }]),
    ...endpointsOf('app_2', []),
    ...endpointsOf('app_3', [
      { id: 'ep_1', uid: 'main', url: all.url, description: 'Main', metadata: { b: '1', a: '2' }, below: { headers } },
      { id: 'ep_2', url: typed.url, eventTypes: ['invoice.paid', 'invoice.sent'], throttleRate: 900 },
      { id: 'ep_3', url: older.url, filterTypes: ['user.created'], rateLimit: 200 },
      { id: 'ep_4', url: regional.url, channels: ['eu', 'uk'] },
    ]),
  });
  expect(await run(['--dry-run'])).toMatchObject({ code: 0, stderr: expect.stringContaining('not for their sum') });
  expect(await webhooksOf('acme')).toEqual({});

  svix.rateLimited = 6;
  expect(await run()).toMatchObject({ code: 0 });
  expect(await webhooksOf('app_1')).toMatchObject({ ep_0: { status: 'ACTIVE', ratePerSecond: null } });
  expect(await webhooksOf('acme')).toMatchObject({
    main: { description: 'Main', metadata: '{"a":"2","b":"1"}', ratePerSecond: 500 },
    ep_2: { ratePerSecond: 500 },
    ep_3: { ratePerSecond: 200 },
  });

  const payload = '{"total": 1.50}';
  await service.api.publish('acme', { type: 'invoice.paid', payload, messageId: 'msg_1' });
  await service.api.publish('acme', { type: 'user.created', payload, messageId: 'msg_2', channels: ['eu'] });
  const received = await Promise.all([all.received(2), typed.received(1), older.received(1), regional.received(1)]);
  expect(await service.api.deliveries({ tenantId: 'acme' })).toHaveLength(5);
  const ids = received.map((requests) => requests.map(({ headers }) => headers['svix-id']).sort());
  expect(ids).toEqual([['msg_1', 'msg_2'], ['msg_1'], ['msg_2'], ['msg_2']]);
  expect(all.requests[0].headers).toMatchObject({ 'x-team': 'billing', 'x-area': 'north' });
  for (const { body, headers } of received.flat()) {
    const own = Object.fromEntries(Object.entries(headers).filter(([name]) => name.startsWith('svix-')));
    expect(body).toBe(payload);
    expect(new Webhook(SECRET).verify(body, own as Record<string, string>)).toEqual({ total: 1.5 });
  }

  // Svix keeps no order in its maps and sets.
  const [main, second, , fourth] = svix.routes['app/app_3/endpoint'] as Endpoint[];
  main.metadata = { a: '2', b: '1' };
  second.eventTypes = ['invoice.sent', 'invoice.paid'];
  fourth.channels = ['uk', 'eu'];
  expect(await report()).toMatchObject({ code: 0, changes: [] });
});

test('an endpoint that would not get what it did is disabled, and one that is refused holds up no other', async () => {
  const { url } = service.receiver.endpoint();
  const below = {
    hidden: { headers: { headers: {}, sensitive: ['Authorization'] } },
    transformed: { transformation: { enabled: true, code: 'function handler(webhook) {}' } },
    untold: { transformation: 403 },
    oauth: { oauth: { clientId: 'a' } },
    mtls: { mtls: {} },
    ca: { ca: { cert: 'PEM' } },
    asymmetric: { secret: { key: `whpk_${Buffer.alloc(32).toString('base64')}` } },
  };
  svix = await startSvix({
    ...oneApplication('globex', [
      ...Object.entries(below).map(([id, below]) => ({ id, url, below })),
      { id: 'off', url, disabled: true },
      { id: 'plain', url, below: { transformation: { enabled: false, code: 'unused code' }, ca: { cert: null } } },
      { id: 'refused', url, below: { headers: { headers: { 'webhook-token': 'a' }, sensitive: [] } } },
    ]),
    'app/app_globex/destination': [{ id: 'sink_1' }],
    'operational-webhook/endpoint': [{ id: 'ep_ops' }],
  });
  const { code, findings } = await report();
  const disabled = [...Object.keys(below), 'off'];
  expect(code).toBe(1);
  expect(findings.map((finding) => finding.split(':')[0]).sort()).toEqual(
    [
      ...disabled.map((id) => `DISABLED endpoint ${id} of globex`),
      'LEFT_OUT destination sink_1 of globex',
      'LEFT_OUT endpoint refused of globex',
      'LEFT_OUT operational endpoint ep_ops',
    ].sort(),
  );
  const webhooks = await webhooksOf('globex');
  expect(Object.fromEntries(Object.values(webhooks).map(({ uid, status }) => [uid, status]))).toEqual({
    ...Object.fromEntries(disabled.map((id) => [id, 'DISABLED'])),
    plain: 'ACTIVE',
  });
  expect(webhooks.asymmetric.publicKey).toMatch(/^whpk_/);
  expect((await report()).changes).toEqual([]);
});

test('a later run keeps what the operator mended, and points out what has changed status in Svix', async () => {
  const [mended, { url }] = [service.receiver.endpoint(), service.receiver.endpoint()];
  const hidden = { id: 'hidden', url: mended.url, below: { headers: { headers: {}, sensitive: ['X-Api-Key'] } } };
  svix = await startSvix(oneApplication('initech', [hidden, { id: 'gone', url }, { id: 'back', url, disabled: true }]));
  await run();
  const { id } = (await webhooksOf('initech')).hidden;
  await service.api.updateWebhook(id, { headers: [{ name: 'X-Api-Key', value: 'k' }] });
  await service.api.mutate('enable', { webhookId: id });

  Object.assign(svix.routes, oneApplication('initech', [hidden, { id: 'back', url }]));
  const { changes, findings } = await report();
  expect(changes).toEqual([]);
  expect(findings.sort()).toEqual([
    'STILL_DISABLED endpoint back of initech: Svix sends to it.',
    expect.stringMatching(/^STILL_ENABLED endpoint hidden of initech: .*X-Api-Key/),
    expect.stringMatching(/^STILL_ENABLED webhook whk_\w+ of initech: Svix has no endpoint gone/),
  ]);
  await service.api.publish('initech');
  expect((await mended.received(1))[0].headers['x-api-key']).toBe('k');
});

test('event types come without their schemas unless asked, and hidden ones stay hidden', async () => {
  const schema = { type: 'object', required: ['n'], examples: [{ n: 1 }] };
  svix = await startSvix({
    ...oneApplication('hooli', [{ id: 'ep_1', url: service.receiver.endpoint().url }]),
    'event-type': [
      { name: 'beta.used', description: '', featureFlags: ['beta'], deprecated: true },
      { name: 'old.used', description: '', archived: true },
      { name: 'order.made', description: 'An order', schemas: { 9: { type: 'array' }, 10: schema } },
    ],
  });
  const catalogue = () => service.api.call('{ eventTypes { name description example schema restricted deprecated } }');
  const entry = {
    name: 'order.made',
    description: 'An order',
    example: '{"n":1}',
    restricted: false,
    deprecated: false,
  };
  const beta = {
    name: 'beta.used',
    description: null,
    example: null,
    schema: null,
    restricted: true,
    deprecated: true,
  };
  expect((await report('--tenant-id', 'id')).findings).toEqual([
    expect.stringMatching(/beta.used: It has a feature flag/),
    expect.stringMatching(/order.made: .*--schemas/),
  ]);
  expect(await catalogue()).toEqual([beta, { ...entry, schema: null }]);
  expect(await service.api.call('{ tenant(id: "app_hooli") { grantedEvents } }')).toEqual({
    grantedEvents: ['beta.used'],
  });
  expect(Object.keys(await webhooksOf('app_hooli'))).toEqual(['ep_1']);
  await run(['--tenant-id', 'id', '--schemas']);
  expect(await catalogue()).toEqual([beta, { ...entry, schema: JSON.stringify(schema) }]);
});

test('says why it cannot read Svix, and then imports nothing', async () => {
  const { url } = service.receiver.endpoint();
  const endpoints = [
    { id: 'ep_1', url },
    { id: 'ep_2', url, below: { transformation: 500 } },
  ];
  svix = await startSvix(oneApplication('umbrella', endpoints));
  const failure = (code: number, text: string) => ({ code, stderr: expect.stringContaining(text) });
  expect(await run([], '')).toMatchObject(failure(2, 'Set SVIX_AUTH_TOKEN'));
  expect(await run([], 'wrong')).toMatchObject(failure(1, 'Svix answered 401'));
  expect(await run(['--from', `${svix.url}/dashboard`])).toMatchObject(failure(1, 'Check --from'));
  expect(await run()).toMatchObject(failure(3, 'transformation: it answered 500'));
  expect(await webhooksOf('umbrella')).toEqual({});
});
