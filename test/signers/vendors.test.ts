import '@shopify/shopify-api/adapters/web-api';
import { describe, expect, test } from '@jest/globals';
import { verify as verifyGitHub } from '@octokit/webhooks-methods';
import { ApiVersion, LogSeverity, shopifyApi } from '@shopify/shopify-api';
import bolt from '@slack/bolt';
import { Webhook as StandardWebhook } from 'standardwebhooks';
import Stripe from 'stripe';
import { Webhook as SvixWebhook } from 'svix';
import type { Received } from '../support/receiver.ts';
import { useService } from '../support/service.ts';

const service = useService();

const SHOP = { 'X-Shopify-Shop-Domain': 'acme.myshopify.com', 'X-Shopify-API-Version': '2025-10' };

/** False if `verify` refuses the signature. Any other error is the test's. */
function accepts(verify: () => unknown): boolean {
  try {
    verify();
    return true;
  } catch (error) {
    if (/No (matching signature|signatures found matching)/.test((error as Error).message)) return false;
    throw error;
  }
}

/** Each vendor's own check. None of them uses the network. */
const VERIFY: Record<string, (secret: string, request: Received) => boolean | Promise<boolean>> = {
  svix(secret, { body, headers }) {
    // The library would fall back on the standard headers.
    const own = Object.fromEntries(Object.entries(headers).filter(([name]) => name.startsWith('svix-')));
    return accepts(() => new SvixWebhook(secret).verify(body, own as Record<string, string>));
  },
  stripe: (secret, { body, headers }) =>
    accepts(() => Stripe.webhooks.constructEvent(body, headers['stripe-signature'], secret)),
  github: (secret, { body, headers }) => verifyGitHub(secret, body, headers['x-hub-signature-256']),
  async shopify(apiSecretKey, { body, headers }) {
    const { webhooks } = shopifyApi({
      apiKey: 'key',
      apiSecretKey,
      apiVersion: ApiVersion.October25,
      hostName: 'localhost',
      isEmbeddedApp: false,
      logger: { level: LogSeverity.Error },
    });
    const rawRequest = new Request(service.receiver.origin, { method: 'POST', headers });
    return (await webhooks.validate({ rawBody: body, rawRequest })).valid;
  },
  slack: (signingSecret, { body, headers }) =>
    bolt.isValidSlackRequest({
      signingSecret,
      body,
      headers: {
        'x-slack-signature': headers['x-slack-signature'],
        'x-slack-request-timestamp': Number(headers['x-slack-request-timestamp']),
      },
    }),
};

async function next(hook): Promise<Received> {
  const count = hook.requests.length;
  await service.api.publish(hook.tenantId, { payload: '{"total": 1.0, "note": "é😀"}' });
  return (await hook.received(count + 1))[count];
}

async function rotate(hook, args: object): Promise<string> {
  return (await service.api.mutate('rotateSecret', { webhookId: hook.id, ...args }, 'secret')).secret;
}

describe.each([
  { signer: 'svix', secret: `whsec_${btoa('twenty-four bytes of key')}`, hasRoomForAll: true },
  { signer: 'svix', secret: btoa('base64 with no prefix'), hasRoomForAll: true },
  { signer: 'stripe', secret: 'whsec_NotPaddedNorCanonicalAsBase64x', hasRoomForAll: true },
  { signer: 'github', secret: 'thirteen-byte', hasRoomForAll: false },
  { signer: 'shopify', secret: '0123456789abcdef0123456789abcdef', hasRoomForAll: false },
  { signer: 'slack', secret: 'pässword', hasRoomForAll: false },
])('$signer, with the secret $secret', ({ signer, secret, hasRoomForAll }) => {
  const headers = signer === 'shopify' ? Object.entries(SHOP).map(([name, value]) => ({ name, value })) : [];
  const verdicts = (request, ...secrets) => Promise.all(secrets.map((one) => VERIFY[signer](one, request)));

  test("passes the vendor's library before, during and after a rotation", async () => {
    const hook = await service.hook(200, { signer, secret, headers });
    expect(hook.secret).toBe(secret);
    const before = await next(hook);
    const generated = await rotate(hook, { overlap: '1m' });
    expect(await verdicts(before, secret, generated)).toEqual([true, false]);
    expect(await verdicts({ ...before, body: `${before.body} ` }, secret)).toEqual([false]);

    expect(await verdicts(await next(hook), secret, generated)).toEqual([true, hasRoomForAll]);

    // Some of the libraries compare the timestamp with the real clock, so the service's must not stay ahead.
    const { clock } = service.deps;
    const now = clock.now;
    clock.now = () => now.call(clock) + 61_000;
    try {
      expect(await verdicts(await next(hook), secret, generated)).toEqual([false, true]);
    } finally {
      clock.now = now;
    }
  });
});

test('rotateSecret takes a secret, and the same one again adds no signature', async () => {
  const hook = await service.hook(200, { signer: 'stripe' });
  expect(await rotate(hook, { secret: 'chosen by the customer' })).toBe('chosen by the customer');
  await rotate(hook, { secret: 'chosen by the customer' });
  const request = await next(hook);
  expect(request.headers['stripe-signature']).toMatch(/^t=\d+,v1=\w+,v1=\w+$/);
  for (const secret of ['chosen by the customer', hook.secret]) expect(VERIFY.stripe(secret, request)).toBe(true);
  await expect(rotate(hook, { secret: 'short' })).rejects.toThrow('secret: holds 5 bytes; give 8 to');
});

test.each([
  ['whsec_ThirtyTwoCharactersAsAtStripe012', (secret) => new StandardWebhook(secret)],
  [
    'whsec_NotPaddedNorCanonicalAsBase64x',
    (secret) => new StandardWebhook(Buffer.from(secret.slice(6), 'base64'), { format: 'raw' }),
  ],
  ['tenletters', (secret) => new StandardWebhook(Buffer.from(secret), { format: 'raw' })],
  ['0123456789abcdef', (secret) => new StandardWebhook(secret)],
  ['pässword', (secret) => new StandardWebhook(Buffer.from(secret), { format: 'raw' })],
  ['whsec_not-base64-at-all', (secret) => new StandardWebhook(Buffer.from(secret), { format: 'raw' })],
])('the standard headers verify beside a signer, with the secret %s', async (secret, verifierOf) => {
  const { body, headers } = await next(await service.hook(200, { signer: 'github', secret }));
  expect(verifierOf(secret).verify(body, headers)).toMatchObject({ type: headers['x-github-event'] });
});

test('a secret that an upsert corrects signs at once, also where there is room for one signature', async () => {
  const hook = await service.hook(200, { uid: 'a', signer: 'github', secret: 'a mistyped secret' });
  const input = `{ tenantId: "${hook.tenantId}", uid: "a", secret: "the real secret" }`;
  await service.api.call(`mutation { upsertWebhook(input: ${input}) { outcome } }`);
  expect(await VERIFY.github('the real secret', await next(hook))).toBe(true);
});

test.each(['stripe', 'svix'])('a custom header does not replace the signature of %s', async (signer) => {
  const hook = await service.hook(200, { signer, headers: [{ name: `${signer}-Signature`, value: 'stale' }] });
  expect(VERIFY[signer](hook.secret, await next(hook))).toBe(true);
});
