import { createHash } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { SMTPServer } from 'smtp-server';
import { newSessionToken, SESSION_COOKIE, startSession } from '../../src/features/keys/sessions.ts';
import { createLink } from '../features/portal/support.ts';
import { Api } from '../support/api.ts';
import { createAuthority } from '../support/certificates.ts';
import { ADMIN_KEY } from '../support/keys.ts';
import type { Answer } from '../support/receiver.ts';
import { signInWith } from '../support/sign-in-settings.ts';
import { startTestService, type TestService } from '../support/service.ts';
import { until } from '../support/until.ts';
import { documentOf, OPERATIONS } from './documents.ts';
import { argsOf, RULES } from './rules.ts';
import { addStrictType, backUp, CONFIG, dump, makeWorld, mutate, writeToOutbox } from './world.ts';

const bytesOf = (name: string) => createHash('sha256').update(name).digest();
const word = (name: string) => `x${bytesOf(name).toString('base64url').slice(0, 23)}`;
const PAYLOAD = word('payload');

/** By name. Those that the service makes are added as it makes them. */
const secrets: Record<string, string> = {
  adminKey: ADMIN_KEY,
  masterKey: bytesOf('master').toString('base64'),
  signingSecret: `whsec_${bytesOf('signing').toString('base64')}`,
  urlPassword: word('password'),
  urlToken: word('token'),
  header: word('header'),
  smtpPassword: word('smtp'),
  outboxPassword: word('outbox'),
  textSecret: word('text'),
  clientSecret: word('client'),
  accessToken: word('access'),
  rabbitPassword: word('rabbit'),
  kafkaPassword: word('kafka'),
  awsSecret: word('aws'),
  awsSessionToken: word('aws session'),
  signInSecret: word('sign-in'),
};

/** These are part of the stored URL, which only keys that may write are shown. `url-tokens.test.ts` tries each key. */
const urlParts = { urlUser: word('user'), urlPath: word('path'), urlQuery: word('query') };

/** The middle of the text in base64, at each offset at which it can stand within longer text. */
function inBase64(bytes: Buffer) {
  const encoded = [0, 1, 2].map((skip) => bytes.subarray(skip).toString('base64').slice(0, -4));
  return [...encoded, ...encoded.map((text) => text.replaceAll('+', '-').replaceAll('/', '_'))];
}

function spellingsOf(secret: string) {
  const bare = secret.replace(/^(whsec|whsk|hw[a-z])_/, '');
  const forms = [Buffer.from(bare), Buffer.from(bare, /^[\da-f]+$/.test(bare) ? 'hex' : 'base64')];
  return [bare, encodeURIComponent(bare), ...forms.flatMap((bytes) => [bytes.toString('hex'), ...inBase64(bytes)])];
}

const foundIn = (text: string, sought: Record<string, string>) =>
  Object.keys(sought).filter((name) => spellingsOf(sought[name]!).some((spelling) => text.includes(spelling)));

let service: TestService;
const places: Record<string, string> = { answers: '', errors: '', mails: '' };

let isLoginRefused = true;
const smtp = new SMTPServer({
  disabledCommands: ['STARTTLS'],
  allowInsecureAuth: true,
  disableReverseLookup: true,
  closeTimeout: 100,
  onAuth: (_, __, done) => (isLoginRefused ? done(new Error('Wrong password')) : done(null, { user: 'mailer' })),
  async onData(stream, _, done) {
    const mail = String(await buffer(stream));
    places.mails += mail.replaceAll('=\r\n', '');
    done();
  },
}).on('error', () => {});

/** Repeats the request's credentials in every part of a response that is logged. */
const echo: Answer = ({ headers, path }, response) => {
  const login = Buffer.from(headers.authorization!.slice('Basic '.length), 'base64').toString();
  const location = `/login?as=${encodeURIComponent(login)}&key=${headers['x-key']}`;
  response.writeHead(302, { location, 'x-seen': headers.authorization }).end(JSON.stringify({ login, headers, path }));
};

/** Only these fields are meant to hold a secret. */
const isSecretField = (field: string) => /\.(secret|token)$|^PortalLink\.url$/.test(field);

async function ask(name: string, args: object, api = service.api) {
  const document = documentOf(name, args, (field) => !isSecretField(field));
  const { data, errors } = await api.request(document, args);
  places.answers += JSON.stringify(data);
  places.errors += JSON.stringify(errors ?? '');
  return errors?.[0].extensions.code;
}

const get = async (path: string, token = ADMIN_KEY) =>
  (await fetch(service.url + path, { headers: { authorization: `Bearer ${token}` } })).text();
const logged = (text: string) => until(() => service.logLines.some((line) => line.includes(text)));

async function plant(tenantId: string) {
  const { api, receiver, deps } = service;
  const headers = [{ name: 'x-key', value: secrets.header }];
  const dropping: Answer = (_, response) => void response.destroy();
  const hooks = [];
  for (const [answer, login, input] of [
    [echo, `${urlParts.urlUser}:${secrets.urlPassword}`, { secret: secrets.signingSecret }],
    [echo, secrets.urlToken, { signatureScheme: 'ED25519', format: 'BATCH' }],
    [dropping, secrets.urlToken, {}],
    [200, secrets.urlToken, { filter: 'payload.absent == 1' }],
  ] as const) {
    const url = `${receiver.endpoint(answer).url.replace('//', `//${login}@`)}/${urlParts.urlPath}?sig=${urlParts.urlQuery}`;
    const hook = await api.createWebhook({ tenantId, url, headers, notifyEmails: ['dev@example.com'], ...input });
    secrets[`secret of ${hook.id}`] = hook.secret;
    secrets[`next secret of ${hook.id}`] = (await mutate(api, 'rotateSecret', { webhookId: hook.id })).secret;
    await ask('updateWebhook', { id: hook.id, input: { url, headers } });
    await ask('sendTest', { webhookId: hook.id, payload: `"${PAYLOAD}"` });
    hooks.push(hook);
  }
  await api.publish(tenantId, { payload: `{"card":"${PAYLOAD}"}` });
  await writeToOutbox(deps, 'typed', `"${PAYLOAD}"`, tenantId);
  await until(async () => (await api.deliveries({ tenantId, status: ['ATTEMPTING'] })).length === 3);
  return hooks[0]!.id;
}

/** Webhooks that log in to a token server, with a certificate, or to a broker. All but the first fail to be sent to. */
async function plantLogins(tenantId: string) {
  const { api, receiver } = service;
  const tokenServer = receiver.endpoint((_, response) => {
    const token = { access_token: secrets.accessToken, token_type: 'Bearer' };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(token));
  });
  const refusingServer = receiver.endpoint(({ headers }, response) => {
    const refusal = { error: 'invalid_client', error_description: `${secrets.clientSecret} ${headers.authorization}` };
    response.writeHead(401, { 'content-type': 'application/json' }).end(JSON.stringify(refusal));
  });
  const repeating = receiver.endpoint(
    ({ headers }, response) => void response.writeHead(500).end(JSON.stringify(headers)),
  );
  const { url } = repeating;
  const client = { clientId: 'client', clientSecret: secrets.clientSecret };
  const { cert, key } = await (await createAuthority()).issue();
  // A part of the private number that no line break of the PEM divides.
  secrets.tlsKey = key.split('\n')[2]!.slice(0, 24);
  const server = new URL(url).host;
  const to = (use: string, options: object) => ({ destination: { use, options: JSON.stringify(options) } });
  const aws = { accessKeyId: 'AKID', secretAccessKey: secrets.awsSecret, sessionToken: secrets.awsSessionToken };
  for (const input of [
    { url, oauth2: { ...client, tokenUrl: tokenServer.url }, secret: secrets.textSecret, signer: 'stripe' },
    { url, oauth2: { ...client, tokenUrl: refusingServer.url } },
    { url: url.replace('http', 'https'), tls: { clientCertificate: cert, clientKey: key } },
    to('rabbitmq', { server, routingKey: 'key', username: 'user', password: secrets.rabbitPassword }),
    to('kafka', { brokers: [server], topic: 'topic', username: 'user', password: secrets.kafkaPassword }),
    to('sqs', { queueUrl: `${url}/1/queue`, region: 'eu-west-1', ...aws }),
  ]) {
    const { id } = await api.createWebhook({ tenantId, ...input });
    expect(
      await ask('updateWebhook', { id, input: { ...input, secret: undefined, description: 'Changed' } }),
    ).toBeUndefined();
    expect(await ask('createWebhook', { input: { ...input, filter: '(' } })).toBe('BAD_USER_INPUT');
    await ask('sendTest', { webhookId: id });
  }
  await api.publish(tenantId);
  await until(async () => (await api.deliveries({ tenantId, status: ['ATTEMPTING'] })).length === 6);
  expect(repeating.requests.map(({ headers }) => headers.authorization)).toContain(`Bearer ${secrets.accessToken}`);
}

/** Uses a poll token and a session, each once rightly and once wrongly. */
async function plantTokens(tenantId: string) {
  const { api, deps, url } = service;
  const { id } = await api.createWebhook({ tenantId, destination: { use: 'poll' } });
  const pollToken = (await api.mutate('rotatePollToken', { webhookId: id }, 'token')).token;
  places.answers += await get('/v1/poll', pollToken);
  places.errors += await get('/v1/webhooks', pollToken);

  const sessionToken = newSessionToken();
  const expiresAt = new Date(deps.clock.now() + 3_600_000);
  const person = { person: 'ada@example.com', name: 'Ada', scopes: ['ADMIN' as const], expiresAt };
  const sessionSecret = await startSession(deps, sessionToken, person);
  const headers = { authorization: `Bearer ${sessionToken}`, cookie: `${SESSION_COOKIE}=${sessionSecret}` };
  expect((await fetch(`${url}/v1/webhooks`, { headers })).status).toBe(200);
  expect(await ask('me', {}, new Api(url, sessionToken))).toBe('UNAUTHENTICATED');
  Object.assign(secrets, { pollToken, sessionToken, sessionSecret });
}

async function misuse(tenantId: string, webhookId: string) {
  const { deps, receiver } = service;
  const url = receiver.origin.replace('//', `//user:${secrets.urlPassword}@`);
  const refusals = [
    await ask('createWebhook', { input: { url: url.replace('http', 'ftp') } }),
    await ask('createWebhook', { input: { url: `${url}:port` } }),
    await ask('createWebhook', { input: { url, secret: `${secrets.signingSecret}\n!` } }),
    await ask('createWebhook', { input: { url, headers: [{ name: 'x-key', value: `${secrets.header}\nmore` }] } }),
    await ask('createWebhook', { input: { url, headers: [{ name: `x-key: ${secrets.header}`, value: '' }] } }),
    await ask('createWebhook', { input: { url, secret: secrets.signingSecret, misspelt: true } }),
    await ask('updateWebhook', { id: webhookId, input: { url: url.replace('http', 'https') } }),
    await ask('publish', { input: { type: 'a', payload: `{${PAYLOAD}` } }),
    await ask('publish', { input: { type: 'typed', payload: `"${PAYLOAD}"` } }),
  ];
  expect(new Set(refusals)).toEqual(new Set(['BAD_USER_INPUT']));
  expect(await ask('me', {}, new Api(service.url, `${secrets.apiKey}0`))).toBe('UNAUTHENTICATED');

  // Postgres quotes the whole row when it refuses one.
  await deps.db.query(`alter table event add check (type <> 'broken')`);
  await deps.db.query(`alter table webhook add check (description <> 'broken')`);
  const faults = [
    await ask('publish', { input: { tenantId, type: 'broken', payload: `"${PAYLOAD}"` } }),
    await ask('createWebhook', { input: { url, description: 'broken', secret: secrets.signingSecret } }),
  ];
  expect(faults).toEqual(['INTERNAL_SERVER_ERROR', 'INTERNAL_SERVER_ERROR']);
}

beforeAll(async () => {
  await once(smtp.listen(0, '127.0.0.1'), 'listening');
  service = await startTestService({
    ...CONFIG,
    masterKey: secrets.masterKey,
    smtpUrl: `smtp://mailer:${secrets.smtpPassword}@127.0.0.1:${(smtp.server.address() as AddressInfo).port}`,
    mailFrom: 'webhooks@example.com',
    ...signInWith(secrets.signInSecret!),
    outboxUrls: [process.env.TEST_POSTGRES_URL!.replace(/\/\/[^@]*@/, `//nobody:${secrets.outboxPassword}@`)],
  });
  const { api, deps } = service;
  await addStrictType(api);
  const operator = await service.hook(200, { tenantId: '_operator', subscribedEvents: ['hookwright.*'] });
  const key = await api.withKey({ scopes: ['WEBHOOKS_WRITE'], tenantId: 'acme' });
  Object.assign(secrets, { apiKey: key.token, portalToken: (await createLink(key, 'acme')).token });
  const webhookId = await plant('acme');
  await plantLogins('logins');
  await plantTokens('tokens');
  await misuse('acme', webhookId);
  await logged('The outbox cannot be relayed');
  await logged('A notice was not mailed');
  await ask('notices', {});
  isLoginRefused = false;
  await until(async () => (await service.advance('1m'), places.mails!.includes(webhookId)));

  const world = { ...(await makeWorld(service, 'other')), webhookId };
  for (const name of Object.keys(RULES).filter((name) => OPERATIONS[name]!.kind !== 'subscription')) {
    await ask(name, argsOf(name, world));
  }
  await ask('deliveries', {}, new Api(service.url, secrets.portalToken!));

  const { token } = await createLink(api, 'acme', { readOnly: true });
  const readOnlyExports = await Promise.all(['deliveries', 'attempts'].map((log) => get(`/export/${log}`, token)));

  const tables = await dump(deps);
  Object.assign(places, {
    exports: (await Promise.all(['events', 'deliveries', 'attempts'].map((log) => get(`/export/${log}`)))).join(),
    readOnlyExports: readOnlyExports.join(),
    operationalEvents: operator.requests.map(({ body }) => body).join(),
    metrics: await get('/metrics'),
    audit: tables.audit_entry!.join(),
    notices: tables.notice!.join(),
    tables: JSON.stringify([tables, await dump(deps, ['agenda_jobs', 'worker', 'lane'])]),
    backup: (await backUp(service)).text,
    log: service.logLines.join(),
  });
}, 120_000);

afterAll(async () => {
  await service?.stop();
  await new Promise<void>((resolve) => smtp.close(resolve));
});

test('the search finds a secret in any of its spellings', () => {
  const { header, masterKey } = secrets;
  const texts = [header!, btoa(`a${header}b`), btoa(`ab${header}`), Buffer.from(header!).toString('hex')];
  for (const text of texts) expect(foundIn(text, secrets)).toEqual(['header']);
  expect(foundIn(Buffer.from(masterKey!, 'base64').toString('hex'), secrets)).toEqual(['masterKey']);
});

test.each([
  ['log', 'A request failed', false],
  ['metrics', 'hookwright_requests_total', false],
  ['audit', 'revealSecret', false],
  ['notices', 'OUTBOX_REFUSED', false],
  ['mails', 'Subject:', false],
  ['errors', 'BAD_USER_INPUT', true],
  ['answers', 'x-seen', true],
  ['exports', 'x-seen', true],
  ['tables', 'x-seen', true],
  ['backup', 'x-seen', true],
])('no secret is in the %s', (place, landmark, mayHoldPayloads) => {
  expect(places[place]!.includes(landmark)).toBe(true);
  expect(foundIn(places[place]!, mayHoldPayloads ? secrets : { ...secrets, PAYLOAD })).toEqual([]);
});

test.each([
  ['log', 'A request failed'],
  ['metrics', 'hookwright_requests_total'],
  ['audit', 'sig=****'],
  ['notices', 'FAILING'],
  ['mails', 'Subject:'],
  ['errors', 'BAD_USER_INPUT'],
  ['readOnlyExports', 'sig=****'],
  ['operationalEvents', 'sig=****'],
])('no token of a URL is in the %s', (place, landmark) => {
  expect(places[place]!.includes(landmark)).toBe(true);
  expect(foundIn(places[place]!, urlParts)).toEqual([]);
});
