import { createHash } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { SMTPServer } from 'smtp-server';
import { createLink } from '../features/portal/support.ts';
import { Api } from '../support/api.ts';
import { ADMIN_KEY } from '../support/keys.ts';
import type { Answer } from '../support/receiver.ts';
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
};

/** These are part of the stored URL, which only keys that may write are shown. `url-tokens.test.ts` tries each key. */
const urlParts = { urlUser: word('user'), urlPath: word('path'), urlQuery: word('query') };

/** The middle of the text in base64, at each offset at which it can stand within longer text. */
function inBase64(bytes: Buffer) {
  const encoded = [0, 1, 2].map((skip) => bytes.subarray(skip).toString('base64').slice(0, -4));
  return [...encoded, ...encoded.map((text) => text.replaceAll('+', '-').replaceAll('/', '_'))];
}

function spellingsOf(secret: string) {
  const bare = secret.replace(/^(whsec|whsk|hwk)_/, '');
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
    outboxUrls: [process.env.TEST_POSTGRES_URL!.replace(/\/\/[^@]*@/, `//nobody:${secrets.outboxPassword}@`)],
  });
  const { api, deps } = service;
  await addStrictType(api);
  const operator = await service.hook(200, { tenantId: '_operator', subscribedEvents: ['hookwright.*'] });
  const key = await api.withKey({ scopes: ['WEBHOOKS_WRITE'], tenantId: 'acme' });
  Object.assign(secrets, { apiKey: key.token, portalToken: (await createLink(key, 'acme')).token });
  const webhookId = await plant('acme');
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
