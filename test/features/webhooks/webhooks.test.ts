import { describe, expect, test } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import type { Received } from '../../support/receiver.ts';
import { useService } from '../../support/service.ts';
import { until } from '../../support/until.ts';

const service = useService();

function verifies(secret: string, { body, headers }: Received) {
  // The service's clock runs ahead, so the signature is compared without the library's check of the time.
  const signature = new Webhook(secret).sign(
    headers['webhook-id'],
    new Date(+headers['webhook-timestamp'] * 1000),
    body,
  );
  return headers['webhook-signature'].split(' ').includes(signature);
}

async function failOnce(input = {}) {
  const hook = await service.hook(500, input);
  await service.api.publish(hook.tenantId);
  await until(async () => (await service.api.deliveries({ webhookId: hook.id, status: ['ATTEMPTING'] })).length);
  hook.answer = 200;
  return hook;
}

const refusal = (message: RegExp, code = 'BAD_USER_INPUT') => ({ code, message: expect.stringMatching(message) });

describe('signing', () => {
  test('a retry has the same body and ids, and a fresh timestamp and signature', async () => {
    const hook = await failOnce();
    await service.advance('6s');
    const [first, second] = await hook.received(2);
    expect(second.body).toBe(first.body);
    for (const name of ['webhook-id', 'webhook-delivery-id']) expect(second.headers[name]).toBe(first.headers[name]);
    for (const name of ['webhook-timestamp', 'webhook-signature', 'webhook-attempt-id'])
      expect(second.headers[name]).not.toBe(first.headers[name]);
    expect(verifies(hook.secret, second)).toBe(true);
  });

  test('a waiting retry is signed with the secrets that are live when it is sent', async () => {
    const hook = await failOnce();
    const { secret } = await service.api.mutate('rotateSecret', { webhookId: hook.id }, 'secret');
    await service.advance('6s');
    await hook.received(2);
    await service.advance('24h');
    await service.api.publish(hook.tenantId);
    const [, during, after] = await hook.received(3);
    expect([during, after].map((request) => [verifies(hook.secret, request), verifies(secret, request)])).toEqual([
      [true, true],
      [false, true],
    ]);
    expect(await service.api.mutate('revealSecret', { webhookId: hook.id }, 'secret')).toEqual({ secret });
  });

  test('an overlap of 0s revokes every older secret, and a bare number is refused', async () => {
    const hook = await service.hook();
    await service.api.mutate('rotateSecret', { webhookId: hook.id, overlap: '2 hours' }, 'secret');
    await expect(
      service.api.call(`mutation { rotateSecret(webhookId: "${hook.id}", overlap: 30) { secret } }`),
    ).rejects.toThrow('needs a unit');
    const { secret } = await service.api.mutate('rotateSecret', { webhookId: hook.id, overlap: '0s' }, 'secret');
    await service.api.publish(hook.tenantId);
    const [request] = await hook.received(1);
    expect(request.headers['webhook-signature'].split(' ')).toHaveLength(1);
    expect(verifies(secret, request)).toBe(true);
  });

  test('a test request verifies, reaches a disabled webhook, and is neither listed nor counted', async () => {
    const secret = `whsec_${Buffer.alloc(24, 1).toString('base64')}`;
    const hook = await service.hook((_, response) => void response.writeHead(418).end('short and stout'), { secret });
    await service.api.mutate('disable', { webhookId: hook.id });
    const result = await service.api.mutate(
      'sendTest',
      { webhookId: hook.id },
      'isSuccessful responseStatus responseBody errorCode',
    );
    expect(result).toEqual({
      isSuccessful: false,
      responseStatus: 418,
      responseBody: 'short and stout',
      errorCode: 'HTTP_STATUS',
    });
    expect(verifies(secret, hook.requests[0])).toBe(true);
    expect(await service.api.deliveries({ webhookId: hook.id })).toEqual([]);
    expect(await service.api.webhook(hook.id)).toMatchObject({ status: 'DISABLED', failingSince: null });

    const burst = await Promise.allSettled(
      Array.from({ length: 100 }, () => service.api.mutate('sendTest', { webhookId: hook.id }, 'error')),
    );
    expect(burst).toContainEqual({ status: 'rejected', reason: expect.objectContaining({ code: 'LIMIT_EXCEEDED' }) });
  });
});

describe('URLs and headers', () => {
  test.each([
    ['  HTTPS://Example.com/a\n', 'https://example.com/a'],
    ['https://my_host.example.com/', 'https://my_host.example.com/'],
    ['https://bücher.example/', 'https://xn--bcher-kva.example/'],
    [`https://example.com/${'a'.repeat(1980)}`, `https://example.com/${'a'.repeat(1980)}`],
  ])('%#: a URL as people paste it is accepted', async (url, stored) => {
    const { id } = await service.api.createWebhook({ url });
    expect(await service.api.webhook(id, 'url')).toEqual({ url: stored });
  });

  test.each([
    [{ url: 'example.com/hook' }, /url: .*https:\/\//],
    [{ url: 'ftp://example.com/' }, /url: .*ftp/],
    ...['10.0.0.1', '167772161', '0x0a000001', '[::ffff:10.0.0.1]', '[64:ff9b::a00:1]'].map(
      (host) => [{ url: `http://${host}/` }, /url: .*HOOKWRIGHT_ALLOW_NETWORKS/] as const,
    ),
    ...['Host', 'Content-Length', 'Webhook-Id'].map(
      (name) => [{ headers: [{ name, value: '1' }] }, /headers\[0\]/] as const,
    ),
    [{ headers: [{ name: 'x-a', value: 'a\r\nx-b: b' }] }, /headers\[0\]/],
    [{ headers: [{ name: 'x-a', value: '****' }] }, /headers\[0\].*real one/],
    [{ subscribedEvents: [] }, /subscribedEvents: is empty/],
    [{ notifyEmails: ['a@example.com, b@example.com'] }, /notifyEmails\[0\]/],
    [{ maxConcurrency: 0 }, /maxConcurrency: is 0/],
    [{ ratePerSecond: -1 }, /ratePerSecond: is -1/],
    [{ batchSize: 101 }, /batchSize: is 101/],
    [{ secret: 'hunter2' }, /secret: /],
    [{ policy: 'standrad' }, /policy: .*standard/],
  ])('%j is refused on saving, and nothing is made', async (input, message) => {
    const made = service.api.createWebhook({ url: 'https://example.com/', tenantId: 'refused', ...input });
    await expect(made).rejects.toMatchObject(refusal(message));
    expect((await service.api.call('{ webhooks(filter: { tenantId: "refused" }) { nodes { id } } }')).nodes).toEqual(
      [],
    );
  });

  test('credentials are sent, masked everywhere, and survive being read and saved back', async () => {
    const endpoint = service.receiver.endpoint();
    const url = `${endpoint.url.replace('//', '//u:p%40ss@')}?sp=%2Frun&sig=a%2Bb`;
    const { id, tenantId } = await service.api.createWebhook({ url, headers: [{ name: 'X-Token', value: 'sesame' }] });
    const shown = await service.api.webhook(id, 'url headers { name value }');
    expect(shown).toEqual({ url: url.replace('p%40ss', '****'), headers: [{ name: 'X-Token', value: '****' }] });
    await service.api.updateWebhook(id, shown);

    await service.api.publish(tenantId);
    const [{ path, headers }] = await endpoint.received(1);
    expect(path).toMatch(/\?sp=%2Frun&sig=a%2Bb$/);
    expect(headers).toMatchObject({ authorization: `Basic ${btoa('u:p@ss')}`, 'x-token': 'sesame' });
    const logged = await until(
      async () =>
        (await service.api.deliveries({ webhookId: id }, 'lastAttempt { url requestHeaders { name value } }'))[0]
          .lastAttempt,
    );
    expect(logged.url).toBe(shown.url);
    expect(logged.requestHeaders).toEqual(
      expect.arrayContaining([
        { name: 'authorization', value: '****' },
        { name: 'x-token', value: '****' },
      ]),
    );
  });

  test('a custom AUTHORIZATION is sent, and does not follow the URL to another origin', async () => {
    const hook = await service.hook(200, { headers: [{ name: 'AUTHORIZATION', value: 'Bearer abc' }] });
    await service.api.publish(hook.tenantId);
    expect((await hook.received(1))[0].headers.authorization).toBe('Bearer abc');

    const url = 'https://elsewhere.example/';
    await expect(service.api.updateWebhook(hook.id, { url })).rejects.toMatchObject(refusal(/AUTHORIZATION again/));
    await expect(
      service.api.updateWebhook(hook.id, { url, headers: [{ name: 'authorization', value: '****' }] }),
    ).rejects.toMatchObject(refusal(/real one/));
    expect(
      await service.api.updateWebhook(
        hook.id,
        { url, headers: [{ name: 'Authorization', value: null }] },
        'url headers { name }',
      ),
    ).toEqual({ url, headers: [] });
  });

  test('retries that wait go to the corrected URL', async () => {
    const hook = await failOnce();
    const corrected = service.receiver.endpoint();
    await service.api.updateWebhook(hook.id, { url: corrected.url });
    await service.advance('6s');
    expect((await corrected.received(1))[0].body).toBe(hook.requests[0].body);
    expect(hook.requests).toHaveLength(1);
  });
});

test('an update keeps what is left out and clears what is null', async () => {
  const { id } = await service.hook(200, {
    description: 'Billing',
    ratePerSecond: 2.5,
    notifyEmails: [' ops@example.com '],
  });
  expect(
    await service.api.updateWebhook(id, { ratePerSecond: null }, 'description ratePerSecond notifyEmails'),
  ).toEqual({
    description: 'Billing',
    ratePerSecond: null,
    notifyEmails: ['ops@example.com'],
  });
  await expect(service.api.updateWebhook(id, { url: null })).rejects.toMatchObject(refusal(/url: cannot be cleared/));
});

test('a deleted webhook halts what waits, keeps its log, and refuses whatever would send', async () => {
  const hook = await failOnce();
  expect(await service.api.mutate('deleteWebhook', { id: hook.id }, 'status')).toEqual({ status: 'DELETED' });
  const [delivery] = await service.api.deliveries({ webhookId: hook.id });
  expect(delivery).toMatchObject({ status: 'FAILED', attempts: [{ responseStatus: 500 }, { errorCode: 'HALTED' }] });
  for (const name of ['enable', 'retryFailed', 'sendTest', 'rotateSecret']) {
    await expect(service.api.mutate(name, { webhookId: hook.id }, '__typename')).rejects.toMatchObject({
      code: 'CONFLICT',
    });
  }
  for (const name of ['retry', 'replay', 'attemptNow']) {
    await expect(service.api.mutate(name, { deliveryId: delivery.id })).rejects.toMatchObject({ code: 'CONFLICT' });
  }
});

test("a tenant's key can lift its own disabling, and never the operator's", async () => {
  const hook = await failOnce();
  const tenant = await service.api.withKey({ scopes: ['WEBHOOKS_WRITE'], tenantId: hook.tenantId });
  const webhookId = hook.id;
  expect(await tenant.mutate('disable', { webhookId }, 'disabledBy')).toEqual({ disabledBy: 'TENANT' });
  expect(await tenant.mutate('enable', { webhookId }, 'status')).toEqual({ status: 'ACTIVE' });

  await service.api.mutate('disable', { webhookId });
  expect(await tenant.mutate('disable', { webhookId }, 'disabledBy')).toEqual({ disabledBy: 'OPERATOR' });
  const [{ id: deliveryId }] = await tenant.deliveries({ webhookId });
  for (const [name, args] of Object.entries({
    enable: { webhookId },
    retryFailed: { webhookId },
    retry: { deliveryId },
    replay: { deliveryId },
  })) {
    await expect(tenant.mutate(name, args, '__typename')).rejects.toMatchObject({ code: 'FORBIDDEN' });
  }
  await expect(tenant.updateWebhook(webhookId, { policy: 'strict' })).rejects.toMatchObject({ code: 'FORBIDDEN' });
});
