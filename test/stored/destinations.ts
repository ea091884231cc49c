import { expect } from '@jest/globals';
import { send } from '../server/rest/support.ts';
import { Api } from '../support/api.ts';
import { createAuthority } from '../support/certificates.ts';
import type { TestService } from '../support/service.ts';
import type { Idle, Polling } from './fixture.ts';

/** Webhooks with OAuth2, mutual TLS and a broker. They are disabled, and no event has their type. */
export async function addIdle({ api, receiver }: TestService): Promise<Idle[]> {
  const add = async (input: object, secrets: string[]) => {
    const { id } = await api.createWebhook({ tenantId: 'acme', subscribedEvents: ['never'], disabled: true, ...input });
    return { webhookId: id, secrets };
  };
  const { host } = new URL(receiver.origin);
  const authority = await createAuthority();
  const { cert, key } = await authority.issue();
  const [clientSecret, password] = ['secret of the client', 'password of the broker'];
  const oauth2 = { tokenUrl: `https://${host}/token`, clientId: 'client', clientSecret, scopes: ['a'], audience: 'b' };
  const tls = { clientCertificate: cert, clientKey: key, trustedCa: authority.ca };
  const options = JSON.stringify({ brokers: [host], topic: 'orders', username: 'hooks', password });
  return [
    await add({ url: `https://${host}/`, oauth2, tls }, [clientSecret, key.split('\n')[2]!]),
    await add({ destination: { use: 'kafka', options } }, [password]),
  ];
}

/** A consumer that has acknowledged one event, and has two to read. */
export async function addPolling({ api, url }: TestService): Promise<Polling> {
  const { id } = await api.createWebhook({
    tenantId: 'acme',
    subscribedEvents: ['polled'],
    destination: { use: 'poll' },
  });
  const { token } = await api.mutate('rotatePollToken', { webhookId: id }, 'token');
  const poll = async (query: string) => (await send(new Api(url, token), `GET /v1/poll?${query}`)).json;
  const readId = await api.publish('acme', { type: 'polled' });
  const { events, cursor } = await poll('wait=10');
  expect(events).toMatchObject([{ id: readId }]);
  await poll(`after=${cursor}`);
  const unreadIds = await api.publishMany('acme', [{ type: 'polled' }, { type: 'polled' }]);
  return { webhookId: id, token, cursor, unreadIds };
}
