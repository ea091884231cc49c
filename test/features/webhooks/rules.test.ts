import { randomUUID } from 'node:crypto';
import { describe, expect, test } from '@jest/globals';
import { resolveConfig } from '../../../src/config/index.ts';
import { startTestService, useService } from '../../support/service.ts';

const defaults = {
  subscribedEvents: ['invoice.*'],
  format: 'BATCH' as const,
  batchSize: 20,
  signer: 'stripe',
  maxConcurrency: 2,
  ratePerSecond: 5,
  ordered: true,
};
const locked = ['format', 'signer', 'headers', 'secret', 'signatureScheme'] as const;
const service = useService({ webhooks: { defaults, locked: [...locked], httpsOnly: true } });

const url = 'https://127.0.0.1:1/hook';
const FIELDS = Object.keys(defaults).join(' ');

const tenantKey = (tenantId: string = randomUUID()) => service.api.withKey({ scopes: ['WEBHOOKS_WRITE'], tenantId });
const forbidden = (field: string) => ({ code: 'FORBIDDEN', message: expect.stringMatching(`^${field}: .*locked`) });

describe('defaults', () => {
  test('a new webhook gets them for what is left out or null', async () => {
    const tenant = await tenantKey();
    const { id } = await tenant.createWebhook({ url, tenantId: null, signer: null, batchSize: 7 });
    expect(await tenant.webhook(id, FIELDS)).toEqual({ ...defaults, batchSize: 7 });
    expect(await tenant.updateWebhook(id, { batchSize: null }, FIELDS)).toEqual(defaults);
    const upserted = await tenant.call(
      `mutation { upsertWebhook(input: { uid: "a", url: "${url}" }) { webhook { ${FIELDS} } } }`,
    );
    expect(upserted.webhook).toEqual(defaults);
  });

  test('a webhook from before them can be saved back, plain http and all, and stays as it was', async () => {
    const earlier = await startTestService({ databaseUrl: service.databaseUrl });
    const { id, tenantId } = await earlier.api.createWebhook({ url: 'http://127.0.0.1:1/' }).finally(earlier.stop);
    const tenant = await tenantKey(tenantId);
    const stored = await tenant.webhook(id, `url ${FIELDS}`);
    expect(stored).toMatchObject({ format: 'ENVELOPE', signer: null, ratePerSecond: null });
    expect(await tenant.updateWebhook(id, stored, `url ${FIELDS}`)).toEqual(stored);
  });

  test('the signature scheme applies unless a secret is given', async () => {
    const webhooks = { defaults: { signatureScheme: 'ED25519' as const } };
    const other = await startTestService({ databaseUrl: service.databaseUrl, webhooks });
    try {
      expect((await other.api.createWebhook({ url })).secret).toMatch(/^whsk_/);
      expect((await other.api.createWebhook({ url, secret: 'an-old-secret' })).secret).toBe('an-old-secret');
    } finally {
      await other.stop();
    }
  });

  test.each([
    [{ signer: 'strype' }, /^webhooks\.defaults\.signer: there is no signer of that name\. Choose one of .*stripe/],
    [{ signer: 'stripe', signatureScheme: 'ED25519' as const }, /^webhooks\.defaults\.signatureScheme: the signer/],
    [{ batchSize: 101 }, /^webhooks\.defaults\.batchSize: is 101/],
    [{ subscribedEvents: [] }, /^webhooks\.defaults\.subscribedEvents: is empty/],
  ])('%j stops the start', async (bad, message) => {
    const config = { databaseUrl: service.databaseUrl, webhooks: { defaults: bad } };
    await expect(startTestService(config)).rejects.toThrow(message);
  });

  test.each([
    [{ defaults: { batchsize: 5 } }, /webhooks\.defaults\.batchsize .* the nearest is batchSize/],
    [{ defaults: { envelope: { typ: 'a' } } }, /envelope\.typ .* the nearest is type/],
    [{ httpOnly: true }, /webhooks\.httpOnly .* the nearest is httpsOnly/],
    [{ locked: ['fromat'] }, /webhooks\.locked\[0] .* must be one of .*format/],
  ])('%j is refused with its cure', (webhooks, message) => {
    expect(() => resolveConfig({ webhooks }, {})).toThrow(message);
  });
});

describe('locked fields', () => {
  test.each([
    ['format', 'RAW'],
    ['transform', 'payload'],
    ['signer', ''],
    ['headers', [{ name: 'X-A', value: 'b' }]],
    ['secret', 'an-old-secret'],
    ['signatureScheme', 'ED25519'],
  ])('only ADMIN sets %s', async (field, value) => {
    const writer = await service.api.withKey({ scopes: ['WEBHOOKS_WRITE'] });
    await expect(writer.createWebhook({ url, [field]: value })).rejects.toMatchObject(forbidden(field));
    await expect(service.api.createWebhook({ url, signer: 'svix', [field]: value })).resolves.toHaveProperty('id');
  });

  test('what an admin has set can be saved back, but not reset or changed', async () => {
    const { id, tenantId } = await service.api.createWebhook({ url, uid: 'a', format: 'RAW', signer: '' });
    const tenant = await tenantKey(tenantId);
    const same = { format: 'RAW', signer: null };
    expect(await tenant.updateWebhook(id, same, 'format signer')).toEqual(same);
    await expect(tenant.updateWebhook(id, { format: null })).rejects.toMatchObject(forbidden('format'));
    await expect(
      tenant.call(`mutation { upsertWebhook(input: { uid: "a", url: "${url}", signer: "github" }) { outcome } }`),
    ).rejects.toMatchObject(forbidden('signer'));
  });

  test('a rotation may make a secret, but not choose it or its scheme', async () => {
    const { id, tenantId } = await service.api.createWebhook({ url });
    const tenant = await tenantKey(tenantId);
    const rotate = (args: string) => tenant.call(`mutation { rotateSecret(webhookId: "${id}" ${args}) { secret } }`);
    await expect(rotate('secret: "an-old-secret"')).rejects.toMatchObject(forbidden('secret'));
    await expect(rotate('signatureScheme: ED25519')).rejects.toMatchObject(forbidden('signatureScheme'));
    expect((await rotate('')).secret).toMatch(/^whsec_/);
  });
});

test('an Ed25519 key and a signer that needs a shared secret are refused together, whichever comes second', async () => {
  const { api } = service;
  const refusal = { code: 'BAD_USER_INPUT', message: expect.stringMatching(/cannot sign with an Ed25519 key/) };
  await expect(api.createWebhook({ url, signatureScheme: 'ED25519' })).rejects.toMatchObject(refusal);
  const { id, secret } = await api.createWebhook({ url, signatureScheme: 'ED25519', signer: 'svix' });
  await expect(api.updateWebhook(id, { signer: 'github' })).rejects.toMatchObject(refusal);

  const shared = await api.createWebhook({ url, uid: 'a' });
  await expect(api.mutate('rotateSecret', { webhookId: shared.id, secret }, 'secret')).rejects.toMatchObject(refusal);
  const upsert = (signer: string) =>
    api.call(`mutation { upsertWebhook(input: {
      tenantId: "${shared.tenantId}", uid: "a", secret: "${secret}", signer: "${signer}" }) { outcome } }`);
  await expect(upsert('stripe')).rejects.toMatchObject(refusal);
  expect(await upsert('svix')).toEqual({ outcome: 'UPDATED' });
});

test('httpsOnly refuses a new plain http URL', async () => {
  const refusal = { code: 'BAD_USER_INPUT', message: expect.stringMatching(/^url: is plain http/) };
  const plain = { url: ' HTTP://127.0.0.1:1/' };
  await expect(service.api.createWebhook(plain)).rejects.toMatchObject(refusal);
  const { id } = await service.api.createWebhook({ url });
  await expect(service.api.updateWebhook(id, plain)).rejects.toMatchObject(refusal);
});

test("a tenant's reader sees the rules", async () => {
  const reader = await service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: randomUUID() });
  expect(
    await reader.call(`{ webhookRules { defaults { ${FIELDS} signatureScheme } locked httpsOnly signers } }`),
  ).toEqual({
    defaults: { ...defaults, signatureScheme: 'HMAC' },
    locked: [...locked, 'transform'],
    httpsOnly: true,
    signers: expect.arrayContaining(['stripe', 'svix']),
  });
});
