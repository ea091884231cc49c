import { randomUUID } from 'node:crypto';
import { describe, expect, test } from '@jest/globals';
import type { Api } from '../../support/api.ts';
import { useService } from '../../support/service.ts';

const service = useService({ limits: { webhooksPerTenant: 3 } });

const url = 'http://127.0.0.1:1/hook';
const FIELDS = 'id uid url description metadata channels status headers { name }';

function upsert(input: object, api: Api = service.api) {
  return api.call(
    `mutation ($input: CreateWebhookInput!) {
      upsertWebhook(input: $input) { outcome changedFields secret webhook { ${FIELDS} } }
    }`,
    { input: { url, ...input } },
  );
}

function upsertAll(inputs: object[], dryRun = false, api: Api = service.api) {
  return api.call(
    `mutation ($inputs: [CreateWebhookInput!]!, $dryRun: Boolean) {
      upsertWebhooks(inputs: $inputs, dryRun: $dryRun) {
        applied results { outcome changedFields webhookId secret error { code message } }
      }
    }`,
    { inputs: inputs.map((input) => ({ url, ...input })), dryRun },
  );
}

const outcomes = ({ results }: { results: { outcome: string }[] }) => results.map(({ outcome }) => outcome);
const secretOf = async (webhookId: string) =>
  (await service.api.mutate('revealSecret', { webhookId }, 'secret')).secret;
const refusal = (code: string, message: RegExp) => ({ code, message: expect.stringMatching(message) });

/** All that a write in the tenant would leave behind. */
function storedOf(tenantId: string) {
  return service.deps.db.query(
    `select (select revision from tenant where id = $1) as tenant,
       array(select revision from webhook where tenant_id = $1 order by id) as webhooks,
       array(select action from audit_entry where tenant_id = $1 order by id) as actions`,
    [tenantId],
  );
}

describe('uid and metadata', () => {
  test('a uid is unique among the live webhooks of one tenant, and finds them', async () => {
    const uid = randomUUID();
    const { id, tenantId } = await service.api.createWebhook({ url, uid });
    const elsewhere = await service.api.createWebhook({ url, uid });
    const other = await service.api.createWebhook({ url, tenantId });
    const taken = refusal('CONFLICT', /^uid: another webhook/);
    await expect(service.api.createWebhook({ url, uid, tenantId })).rejects.toMatchObject(taken);
    await expect(service.api.updateWebhook(other.id, { uid })).rejects.toMatchObject(taken);

    await service.api.mutate('deleteWebhook', { id });
    await service.api.updateWebhook(other.id, { uid });
    const { nodes } = await service.api.call(`{ webhooks(filter: { uid: "${uid}" }) { nodes { id } } }`);
    expect(nodes).toEqual([{ id: other.id }, { id: elsewhere.id }]);
  });

  test('metadata comes back as it was written', async () => {
    const metadata = '{ "z": 12345678901234567890.0, "a": "\\u0000é" }';
    const { id } = await service.api.createWebhook({ url, metadata });
    expect(await service.api.webhook(id, 'metadata')).toEqual({ metadata });
  });

  test.each([
    [{ metadata: '{plan: 1}' }, /^metadata: is not JSON/],
    [{ metadata: JSON.stringify('x'.repeat(4095)) }, /^metadata: has 4097 characters/],
    [{ uid: ' ' }, /^uid: is empty/],
    [{ channels: [''] }, /^channels\[0]: is empty/],
  ])('bad input %# is refused', async (input, message) => {
    await expect(service.api.createWebhook({ url, ...input })).rejects.toMatchObject(
      refusal('BAD_USER_INPUT', message),
    );
  });
});

describe('upsertWebhook', () => {
  test('creates, then leaves no trace while nothing differs', async () => {
    const input = {
      tenantId: randomUUID(),
      uid: 'a',
      url: 'http://me:pass@127.0.0.1:1/hook',
      secret: 'an-old-secret',
      headers: [{ name: 'X-Token', value: 't' }],
      channels: ['eu'],
      ratePerSecond: 0.1,
      format: null,
    };
    expect(await upsert(input)).toMatchObject({ outcome: 'CREATED', secret: input.secret });
    const before = await storedOf(input.tenantId);
    expect(before).toMatchObject([{ actions: ['createWebhook'] }]);
    expect(await upsert(input)).toMatchObject({ outcome: 'UNCHANGED', changedFields: [], secret: null });
    expect(await storedOf(input.tenantId)).toEqual(before);
  });

  test('keeps the secret and whatever else is left out, and null restores a default', async () => {
    const key = { tenantId: randomUUID(), uid: 'a' };
    const { secret, webhook } = await upsert({ ...key, description: 'kept', channels: ['eu'] });
    expect(await upsert({ ...key, url: `${url}/2`, channels: null })).toMatchObject({
      outcome: 'UPDATED',
      changedFields: ['channels', 'url'],
      webhook: { id: webhook.id, url: `${url}/2`, description: 'kept', channels: [] },
    });
    expect(await secretOf(webhook.id)).toBe(secret);
  });

  test('rotates a new secret in, so that the old one still signs', async () => {
    const hook = await service.hook(200, { uid: 'a' });
    const result = await upsert({ tenantId: hook.tenantId, uid: 'a', url: hook.url, secret: 'another-secret' });
    expect(result.changedFields).toEqual(['secret']);
    expect(await secretOf(hook.id)).toBe('another-secret');
    await service.api.publish(hook.tenantId);
    const [request] = await hook.received(1);
    expect(request.headers['webhook-signature'].split(' ')).toHaveLength(2);
  });

  test('one made disabled can be enabled by its tenant, and then stays enabled', async () => {
    const input = { tenantId: randomUUID(), uid: 'a', disabled: true };
    const { webhook } = await upsert(input);
    expect(webhook.status).toBe('DISABLED');
    const tenant = await service.api.withKey({ scopes: ['WEBHOOKS_WRITE'], tenantId: input.tenantId });
    await tenant.mutate('enable', { webhookId: webhook.id });
    expect(await upsert(input)).toMatchObject({ outcome: 'UNCHANGED', webhook: { status: 'ACTIVE' } });
  });

  test('of many at once, one creates', async () => {
    const input = { tenantId: randomUUID(), uid: 'a' };
    const results = await Promise.all(Array.from({ length: 12 }, () => upsert(input)));
    expect(outcomes({ results }).sort()).toEqual(['CREATED', ...Array(11).fill('UNCHANGED')]);
    expect(new Set(results.map(({ webhook }) => webhook.id)).size).toBe(1);
  });

  test('needs a uid', async () => {
    await expect(upsert({})).rejects.toMatchObject(refusal('BAD_USER_INPUT', /^uid: .*createWebhook/));
  });
});

describe('upsertWebhooks', () => {
  test('goes by uid, else by tenant and URL as it is stored', async () => {
    const [tenantId, otherId] = [randomUUID(), randomUUID()];
    const inputs = [{ tenantId, uid: 'a' }, { tenantId }, { tenantId: otherId, url: 'HTTP://me:pass@127.0.0.1:1' }];
    expect(outcomes(await upsertAll(inputs))).toEqual(['CREATED', 'CREATED', 'CREATED']);
    expect(outcomes(await upsertAll(inputs))).toEqual(['UNCHANGED', 'UNCHANGED', 'UNCHANGED']);
    const { results } = await upsertAll([
      { ...inputs[0], description: 'first' },
      { ...inputs[1], description: 'second' },
      { tenantId: otherId, url: 'http://me:new@127.0.0.1:1/' },
    ]);
    expect(results).toMatchObject(
      [['description'], ['description'], ['url']].map((changedFields) => ({ changedFields })),
    );
    expect(await service.api.webhook(results[1].webhookId, 'uid description')).toEqual({
      uid: null,
      description: 'second',
    });
  });

  test('a dry run says what would happen, and makes not even the tenant', async () => {
    const { id, tenantId } = await service.api.createWebhook({ url, uid: 'a' });
    const newId = randomUUID();
    const before = [await storedOf(tenantId), await storedOf(newId)];
    expect(await upsertAll([{ tenantId, uid: 'a', ordered: true }, { tenantId: newId }], true)).toEqual({
      applied: false,
      results: [
        { outcome: 'UPDATED', changedFields: ['ordered'], webhookId: id, secret: null, error: null },
        { outcome: 'CREATED', changedFields: [], webhookId: null, secret: null, error: null },
      ],
    });
    expect([await storedOf(tenantId), await storedOf(newId)]).toEqual(before);
  });

  test('lists every error, and then changes nothing', async () => {
    const tenantId = randomUUID();
    const { applied, results } = await upsertAll(
      [{ uid: 'a' }, { url: 'nonsense' }, { uid: 'a' }, { tenantId: '' }, { uid: 'b' }, { uid: 'c' }, { uid: 'd' }].map(
        (input) => ({ tenantId, ...input }),
      ),
    );
    expect(applied).toBe(false);
    expect(results.map(({ error }: { error: object }) => error)).toEqual([
      null,
      refusal('BAD_USER_INPUT', /^url: /),
      refusal('BAD_USER_INPUT', /^uid: an earlier input/),
      refusal('BAD_USER_INPUT', /^tenantId: is empty/),
      null,
      null,
      refusal('LIMIT_EXCEEDED', /may have 3 webhooks/),
    ]);
    expect(await storedOf(tenantId)).toMatchObject([{ tenant: null, actions: [] }]);
  });

  test('does not guess between two webhooks at one URL', async () => {
    const { tenantId } = await service.api.createWebhook({ url });
    await service.api.createWebhook({ url, tenantId });
    const { results } = await upsertAll([{ tenantId }]);
    expect(results[0].error).toEqual(refusal('CONFLICT', /^url: the webhooks whk_\w+ and whk_\w+ both/));
  });

  test("a tenant's key reaches no other tenant, nor a URL that the operator has disabled", async () => {
    const { id, tenantId } = await service.api.createWebhook({ url });
    await service.api.mutate('disable', { webhookId: id });
    const tenant = await service.api.withKey({ scopes: ['WEBHOOKS_WRITE'], tenantId });
    await expect(upsertAll([{ tenantId: 'other' }], false, tenant)).rejects.toMatchObject(
      refusal('FORBIDDEN', /^tenantId: /),
    );
    const { results } = await upsertAll([{ uid: 'a' }], false, tenant);
    expect(results[0].error).toEqual(refusal('FORBIDDEN', /^url: the operator/));
  });

  test('takes from 0 to 1,000 inputs', async () => {
    const inputs = Array.from({ length: 1001 }, () => ({ tenantId: randomUUID() }));
    await expect(upsertAll(inputs)).rejects.toMatchObject(refusal('LIMIT_EXCEEDED', /^inputs: has 1001/));
    expect(outcomes(await upsertAll(inputs.slice(1)))).toEqual(Array(1000).fill('CREATED'));
    expect(await upsertAll([])).toEqual({ applied: true, results: [] });
  });
});
