import { expect, test } from '@jest/globals';
import { endpointOf } from '../../../src/features/webhooks/operator-holds.ts';
import { Api } from '../../support/api.ts';
import { useService } from '../../support/service.ts';
import { createLink } from '../portal/support.ts';
import { recover } from '../recovery/support.ts';

const service = useService();
const FORBIDDEN = { code: 'FORBIDDEN', message: expect.stringContaining('operator of this service disabled') };

/** A webhook that the operator has disabled, and a portal link of its tenant. */
async function hold() {
  const hook = await service.hook(200, { subscribedEvents: ['order.*'] });
  const { tenantId } = hook;
  await service.api.mutate('disable', { webhookId: hook.id });
  const link = new Api(service.url, (await createLink(service.api, tenantId)).token);
  return { hook, link, create: (url: string) => link.createWebhook({ tenantId, url }) };
}

test.each([
  'http://example.com/hooks/in',
  'https://EXAMPLE.com.:443/hooks/in/',
  'http://example.com:443/hooks/in?again=1#top',
  'https://user:password@example.com//hooks/./x/../in',
  'https://example.com/Hooks/%69n;v=2',
  'https://example.com/hooks%2Fin%20',
  'https://ｅxample.com/hooks\\in',
])('%s is another spelling of the same endpoint', (url) => {
  expect(endpointOf(url)).toBe(endpointOf('https://example.com/hooks/in'));
});

test.each(['3221225985', '0xc0.0.2.1', '[::ffff:192.0.2.1]'])('%s is another spelling of an address', (host) => {
  expect(endpointOf(`https://${host}/`)).toBe(endpointOf('https://192.0.2.1'));
});

test.each(['https://example.com/hooks/in2', 'https://example.com:8443/hooks/in', 'https://example.org/hooks/in'])(
  '%s is another endpoint',
  (url) => expect(endpointOf(url)).not.toBe(endpointOf('https://example.com/hooks/in')),
);

test('a tenant can neither make a webhook at a held URL nor move one there', async () => {
  const { hook, link, create } = await hold();
  const other = await create(service.receiver.endpoint().url);
  for (const url of [hook.url, `${hook.url}/?again#top`, hook.url.replace('//', '//a:b@')]) {
    await expect(create(url)).rejects.toMatchObject(FORBIDDEN);
    await expect(link.updateWebhook(other.id, { url })).rejects.toMatchObject(FORBIDDEN);
  }
});

test('a tenant cannot test, move or delete a held webhook, but can correct it', async () => {
  const { hook, link } = await hold();
  const { id } = hook;
  await expect(link.mutate('sendTest', { webhookId: id }, 'error')).rejects.toMatchObject(FORBIDDEN);
  await expect(link.updateWebhook(id, { url: `${hook.url}/elsewhere` })).rejects.toMatchObject(FORBIDDEN);
  await expect(link.mutate('deleteWebhook', { id })).rejects.toMatchObject(FORBIDDEN);
  expect(hook.requests).toEqual([]);

  const corrections = { url: `${hook.url}?key=new`, subscribedEvents: ['order.paid'] };
  expect(await link.updateWebhook(id, corrections, 'url subscribedEvents')).toEqual(corrections);
  expect(await service.api.mutate('sendTest', { webhookId: id }, 'isSuccessful')).toEqual({ isSuccessful: true });
});

test('a webhook that already had the URL goes on, but cannot take the place of the held one', async () => {
  const { hook, link } = await hold();
  const { tenantId, url } = hook;
  const { id } = await service.api.createWebhook({ tenantId, url, subscribedEvents: ['user.*'] });
  await service.api.publish(tenantId, { type: 'user.created' });
  await hook.received(1);
  await link.updateWebhook(id, { url, description: 'Kept', subscribedEvents: ['user.*'], filter: null });

  for (const change of [{ subscribedEvents: ['*'] }, { filter: 'true' }, { url: `${url}?orders` }]) {
    await expect(link.updateWebhook(id, change)).rejects.toMatchObject(FORBIDDEN);
  }
  await expect(link.mutate('sendTest', { webhookId: id }, 'error')).rejects.toMatchObject(FORBIDDEN);
  await link.mutate('disable', { webhookId: id });
  const [{ id: deliveryId }] = await link.deliveries({ webhookId: id });
  await expect(link.mutate('enable', { webhookId: id })).rejects.toMatchObject(FORBIDDEN);
  await expect(link.mutate('retryFailed', { webhookId: id }, 'retried')).rejects.toMatchObject(FORBIDDEN);
  await expect(link.mutate('replay', { deliveryId })).rejects.toMatchObject(FORBIDDEN);
  await expect(recover(link, id)).rejects.toMatchObject(FORBIDDEN);
});

test.each([
  ['enable', 'webhookId'],
  ['deleteWebhook', 'id'],
])('the operator lifts a hold with %s', async (mutation, argument) => {
  const { hook, create } = await hold();
  await service.api.mutate(mutation, { [argument]: hook.id });
  await expect(create(hook.url)).resolves.toMatchObject({ tenantId: hook.tenantId });
});

test("a hold binds no other tenant, and a tenant's own disabling is none", async () => {
  const { hook } = await hold();
  const neighbour = await service.api.withKey({ scopes: ['WEBHOOKS_WRITE'], tenantId: 'neighbour' });
  const input = { tenantId: null, url: hook.url };
  const { id } = await neighbour.createWebhook(input);
  await neighbour.mutate('disable', { webhookId: id });
  await neighbour.createWebhook(input);
  expect(await neighbour.mutate('sendTest', { webhookId: id }, 'isSuccessful')).toEqual({ isSuccessful: true });
});
