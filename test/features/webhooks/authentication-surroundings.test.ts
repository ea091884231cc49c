import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect, type AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { expect, test } from '@jest/globals';
import { raiseExpiryNotices } from '../../../src/features/notices/index.ts';
import { sendMail } from '../../../src/jobs/notices.ts';
import type { Api } from '../../support/api.ts';
import { createAuthority } from '../../support/certificates.ts';
import { createDatabase } from '../../support/database.ts';
import { startProcess } from '../../support/process.ts';
import { startTestService } from '../../support/service.ts';
import { until } from '../../support/until.ts';
import { settle, startMailServer } from '../notices/support.ts';

const authority = await createAuthority();
const CLIENT = { clientId: 'client', clientSecret: 'the-secret' };

async function listen(server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function tryOut(api: Api, input: Record<string, unknown>) {
  return api.mutate('sendTest', { webhookId: (await api.createWebhook(input)).id }, 'errorCode error');
}

test('a token is fetched through the proxy', async () => {
  const targets: string[] = [];
  const proxy = createServer().on('connect', ({ url }, client) => {
    targets.push(url!);
    const upstream = connect(Number(url!.split(':')[1]), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    pipeline(client, upstream, client, () => {});
  });
  const tokens = createServer((_, response) => response.end('{"access_token":"proxied"}'));
  const service = await startTestService({ proxyUrl: `http://${await listen(proxy)}` });
  try {
    const tokenHost = await listen(tokens);
    const { url, requests } = service.receiver.endpoint(200);
    await tryOut(service.api, { url, oauth2: { ...CLIENT, tokenUrl: `http://${tokenHost}/` } });
    expect(requests).toMatchObject([{ headers: { authorization: 'Bearer proxied' } }]);
    expect(targets).toEqual([tokenHost, new URL(url).host]);
  } finally {
    await service.stop();
    for (const server of [proxy, tokens]) server.close().closeAllConnections();
  }
});

test('NODE_TLS_REJECT_UNAUTHORIZED=0 turns off no verification', async () => {
  const server = createTlsServer(await authority.issue(), (_, response) => response.end('{"access_token":"t"}'));
  const host = await listen(server);
  const url = `https://${host}/`;
  const database = await createDatabase();
  const { api, stop } = await startProcess(database.url, { env: { NODE_TLS_REJECT_UNAUTHORIZED: '0' } });
  try {
    const error = expect.stringContaining('not from a trusted authority');
    expect(await tryOut(api, { url })).toEqual({ errorCode: 'TLS', error });
    expect(await tryOut(api, { url, oauth2: { ...CLIENT, tokenUrl: url } })).toEqual({ errorCode: 'OAUTH2', error });
    const destination = { use: 'kafka', options: JSON.stringify({ brokers: [host], topic: 'orders' }) };
    expect(await tryOut(api, { destination })).toEqual({ errorCode: 'TLS', error });
    expect(await tryOut(api, { url, tls: { trustedCa: authority.ca } })).toEqual({ errorCode: null, error: null });
  } finally {
    await stop();
    server.close().closeAllConnections();
    await database.drop();
  }
}, 90_000);

test("a certificate's expiry is mailed, and published as an operational event", async () => {
  const smtp = await startMailServer();
  const service = await startTestService({ smtpUrl: smtp.url, mailFrom: 'webhooks@example.com' });
  try {
    const type = 'hookwright.webhook.certificate_expiring';
    const listener = await service.hook(200, { subscribedEvents: [type] });
    const { tenantId } = listener;
    const { cert, key } = await authority.issue();
    const { id } = await service.api.createWebhook({
      tenantId,
      url: service.receiver.endpoint(200).url.replace('http:', 'https:'),
      tls: { clientCertificate: cert, clientKey: key },
      notifyEmails: ['dev@example.com'],
    });
    await raiseExpiryNotices(service.deps);
    await settle(service, tenantId, smtp.url);
    await listener.received(1);
    const message = expect.stringContaining('The client certificate expires on');
    expect(JSON.parse(listener.requests[0]!.body)).toMatchObject({ type, data: { webhook_id: id, message } });
    const portal = { scheme: 'auto' as const, hide: [] };
    const mail = await until(async () => {
      await sendMail(service.deps, { smtpUrl: smtp.url, mailFrom: 'webhooks@example.com', portal }).runOnce();
      return smtp.mailsTo('dev@example.com')[0];
    });
    expect(mail).toMatchObject({ subject: expect.stringMatching(/certificate/i), text: message });
  } finally {
    await service.stop();
    await smtp.close();
  }
});
