import { createPrivateKey, generateKeyPairSync, randomBytes, webcrypto } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:https';
import type { AddressInfo } from 'node:net';
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { TLSSocket } from 'node:tls';
import { gunzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from '@jest/globals';
import { X509CertificateGenerator } from '@peculiar/x509';
import { BackupReader } from '../../../src/db/backup/read.ts';
import { restoreBackup } from '../../../src/db/backup/restore.ts';
import { writeBackup } from '../../../src/db/backup/write.ts';
import { Database } from '../../../src/db/database.ts';
import { reseal } from '../../../src/db/master-key.ts';
import { raiseExpiryNotices } from '../../../src/features/notices/index.ts';
import { Vault } from '../../../src/secrets/vault.ts';
import { createLog } from '../../../src/server/log.ts';
import { checkClientCertificate, MASK } from '../../../src/transport/index.ts';
import { createAuthority } from '../../support/certificates.ts';
import { createDatabase } from '../../support/database.ts';
import { startTestService, useService } from '../../support/service.ts';

const [authority, stranger] = await Promise.all([createAuthority(), createAuthority()]);
const publicAuthority = await createAuthority();
const service = useService({}, { transport: { ca: publicAuthority.ca } });
const servers: Server[] = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

const sendTest = (webhookId: string, { api } = service) => api.mutate('sendTest', { webhookId }, 'errorCode error');
const failure = (text: string) => ({ errorCode: 'TLS', error: expect.stringContaining(text) });
const OK = { errorCode: null, error: null };

async function settingsOf(name: string, issuer = authority) {
  const { cert, key } = await issuer.issue({ hosts: [name] });
  return { clientCertificate: cert, clientKey: key, trustedCa: authority.ca };
}

/** Demands a certificate, and notes whose it gets. Its answer is a token, so it also serves as a token server. */
async function startServer(options: object = {}, issuer = authority) {
  const clients: (string | undefined)[] = [];
  const settings = { ...(await issuer.issue()), ca: authority.ca, requestCert: true, ...options };
  const server = createServer(settings, ({ socket }, response) => {
    clients.push((socket as TLSSocket).getPeerCertificate().subjectaltname);
    response.end('{"access_token":"bound-token"}');
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, clients, url: `https://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}

describe.each(['TLSv1.2', 'TLSv1.3'])('over %s', (maxVersion) => {
  test("a webhook never gets another's connection or session", async () => {
    const { server, url, clients } = await startServer({ maxVersion });
    const create = async (tls?: object) => (await service.api.createWebhook({ url, tls })).id;
    const first = await settingsOf('one');
    const [one, two] = [await create(first), await create(await settingsOf('two'))];
    const anonymous = await create({ trustedCa: authority.ca });
    const untrusting = await create({ ...first, trustedCa: null });
    const foreign = await create(await settingsOf('foreign', stranger));
    for (let round = 0; round < 2; round++) {
      expect([await sendTest(one), await sendTest(two)]).toEqual([OK, OK]);
      expect(await sendTest(anonymous)).toEqual(failure('got none'));
      expect(await sendTest(untrusting)).toEqual(failure('tls.trustedCa'));
      expect(await sendTest(foreign)).toEqual(failure('refuses the client certificate'));
      server.closeAllConnections();
    }
    expect(clients).toEqual(['DNS:one', 'DNS:two', 'DNS:one', 'DNS:two']);
  });
});

test('trustedCa replaces the public authorities for the receiver, and adds to them for the token server', async () => {
  const [own, open] = [await startServer(), await startServer({}, publicAuthority)];
  const tls = await settingsOf('client');
  expect(await sendTest((await service.api.createWebhook({ url: open.url, tls })).id)).toEqual(failure('trusted'));
  const oauth2 = { tokenUrl: open.url, clientId: 'client', clientSecret: 'the-secret' };
  expect(await sendTest((await service.api.createWebhook({ url: own.url, tls, oauth2 })).id)).toEqual(OK);
  expect(open.clients).toEqual(['DNS:client']);
});

test("trustedCa need not be a root: the receiver's own certificate will do", async () => {
  const own = await authority.issue();
  const { url } = await startServer({ ...own, ca: undefined, requestCert: false });
  expect(await sendTest((await service.api.createWebhook({ url, tls: { trustedCa: own.cert } })).id)).toEqual(OK);
});

describe('PEM', () => {
  test.each<[string, (pem: string) => string]>([
    ['CRLF', (pem) => pem.replaceAll('\n', '\r\n')],
    ['one line', (pem) => pem.replaceAll('\n', ' ')],
    ['a JSON string', (pem) => JSON.stringify(pem)],
    ['indented, after other text', (pem) => `Bag Attributes\n${pem.replace(/^/gm, '   ')}`],
  ])('is read as %s', async (_, paste) => {
    const { cert, key } = await authority.issue();
    expect(checkClientCertificate(paste(cert), paste(key))).toEqual(checkClientCertificate(cert, key));
  });

  test('may be one file with the chain in any order and an EC key, and the key stays out of the chain', async () => {
    const { cert, key } = await authority.issue();
    const file = [authority.ca, createPrivateKey(key).export({ format: 'pem', type: 'sec1' }), cert].join('\n');
    expect(checkClientCertificate(file, file)).toMatchObject({ pem: `${cert}\n${authority.ca}\n`, key });
  });

  test('may have a PKCS#1 key', async () => {
    const algorithm = { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' };
    const pair = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const load = (key: typeof pair.publicKey, use: 'sign' | 'verify') =>
      webcrypto.subtle.importKey('jwk', key.export({ format: 'jwk' }), algorithm, true, [use]);
    const keys = { privateKey: await load(pair.privateKey, 'sign'), publicKey: await load(pair.publicKey, 'verify') };
    const cert = await X509CertificateGenerator.createSelfSigned({ name: 'CN=RSA', keys, signingAlgorithm: algorithm });
    const key = pair.privateKey.export({ format: 'pem', type: 'pkcs1' }).toString();
    expect(checkClientCertificate(cert.toString('pem'), key).subject).toBe('CN=RSA');
  });
});

test('settings that cannot work are refused on saving', async () => {
  const { url } = await startServer();
  const tls = await settingsOf('client');
  const expired = await authority.issue({ isExpired: true });
  const locked = { format: 'pem', type: 'pkcs8', cipher: 'aes-128-cbc', passphrase: 'words' } as const;
  const cases: [object, string][] = [
    [{ clientKey: expired.key }, 'tls.clientKey: does not fit'],
    [{ clientKey: null }, 'tls.clientKey: is missing'],
    [{ clientKey: createPrivateKey(tls.clientKey).export(locked) }, 'tls.clientKey: is protected by a passphrase'],
    [{ clientCertificate: null }, 'tls.clientCertificate: is missing'],
    [{ clientCertificate: expired.cert, clientKey: expired.key }, 'tls.clientCertificate: expired on'],
    [{ trustedCa: authority.ca.slice(0, 200) }, 'tls.trustedCa: is cut short'],
    [{ trustedCa: authority.ca.replace('MII', '') }, 'tls.trustedCa: certificate 1 is damaged'],
    [{ trustedCa: tls.clientKey }, 'tls.trustedCa: holds no certificate'],
  ];
  for (const [change, message] of cases) {
    await expect(service.api.createWebhook({ url, tls: { ...tls, ...change } })).rejects.toThrow(message);
  }
  await expect(service.hook(200, { tls })).rejects.toThrow('tls: has no effect on a plain http URL');
});

test('what was read can be saved back, and the key is asked for again at another origin', async () => {
  const [{ url }, other] = [await startServer(), await startServer()];
  const { id } = await service.api.createWebhook({ url, tls: await settingsOf('client') });
  const shown = await service.api.webhook(id, 'tls { clientCertificate clientKey trustedCa subject }');
  const { subject, ...tls } = shown.tls;
  expect([subject, tls.clientKey]).toEqual(['CN=Test receiver', MASK]);
  await service.api.updateWebhook(id, { url: `${url}moved`, tls });
  expect(await sendTest(id)).toEqual(OK);
  const oauth2 = { tokenUrl: other.url, clientId: 'client', clientSecret: 'the-secret' };
  for (const input of [{ url: other.url }, { url: other.url, tls }, { oauth2 }]) {
    await expect(service.api.updateWebhook(id, input)).rejects.toThrow('tls.clientKey: was not saved for');
  }
});

test('the secrets are not legible in a backup, and work after a restore and a new master key', async () => {
  const { url } = await startServer();
  const [tls, oauth2] = [await settingsOf('client'), { tokenUrl: url, clientId: 'id', clientSecret: 'the-secret' }];
  const { id } = await service.api.createWebhook({ url, tls, oauth2 });
  const output = new PassThrough();
  const [bytes] = await Promise.all([buffer(output), writeBackup(service.deps.db, output)]);
  for (const secret of [oauth2.clientSecret, tls.clientKey.split('\n')[2]!]) {
    expect(gunzipSync(bytes).toString()).not.toMatch(Buffer.from(secret).toString('hex'));
    expect(gunzipSync(bytes).toString()).not.toMatch(secret);
  }

  const [{ url: databaseUrl }, masterKey] = [await createDatabase(), randomBytes(32).toString('base64')];
  const db = await Database.open(databaseUrl, createLog('silent'), { poolSize: 1 });
  await restoreBackup(db, await BackupReader.open(Readable.from([bytes])));
  await db.transaction((session) =>
    reseal(session, service.deps.vault, new Vault(Buffer.from(masterKey, 'base64')), () => {}),
  );
  await db.close();
  const restored = await startTestService({ databaseUrl, masterKey });
  await restored.api.call('mutation { resumeSending { isPaused } }');
  expect(await sendTest(id, restored).finally(() => restored.stop())).toEqual(OK);
});

test('each certificate gets one notice, two weeks before it expires', async () => {
  const { url } = await startServer();
  const tls = await settingsOf('client');
  const { id } = await service.api.createWebhook({ url, tls });
  // Retention may remove the first notice once the clock has moved on, so each stretch of time is read by itself.
  let since = new Date(0);
  async function notices() {
    await raiseExpiryNotices(service.deps);
    const query = `{ notices(filter: { webhookId: "${id}", since: "${since.toISOString()}" }) { nodes { kind message } } }`;
    return (await service.api.call(query)).nodes;
  }
  const about = (text: string) => ({ kind: 'CERTIFICATE_EXPIRING', message: expect.stringContaining(text) });
  expect(await notices()).toEqual([about('The client certificate expires on')]);
  await service.advance('1s');
  since = service.now();
  await service.api.updateWebhook(id, { url: `${url}moved`, tls });
  expect(await notices()).toEqual([]);
  const caExpiryMs = Date.parse((await service.api.webhook(id, 'tls { trustedCaExpiresAt }')).tls.trustedCaExpiresAt);
  await service.advanceTo(new Date(caExpiryMs - 14.1 * 86_400_000));
  expect(await notices()).toEqual([]);
  await service.advance('3h');
  expect(await notices()).toEqual([about('The trusted authority')]);
  expect(await notices()).toHaveLength(1);
});
