import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { expect, test } from '@jest/globals';
import { parseDuration } from '../../src/base/duration.ts';
import { backUp } from '../resolvers/world.ts';
import { ADMIN_KEY, MASTER_KEY } from '../support/keys.ts';
import { useService } from '../support/service.ts';
import { signInWith } from '../support/sign-in-settings.ts';
import { fill } from './fill.ts';
import { FOLDER, pathsOf, type Expectations } from './fixture.ts';
import { queryOf, read } from './readings.ts';

/* `npm run fixture` runs this file with Jest, for its Postgres. It replaces the fixture of the package's version. */

const LISTS = 'apiKeys tenants events eventFeed deliveries attempts notices recoveries refusedEvents auditLog';

const config = signInWith('not-a-real-secret');

// Dated back past every lifetime, so that a check that only works on a young fixture fails at once.
let offsetMs = -parseDuration('400d');
const service = useService(config, { role: 'api', clockOffsetMs: () => offsetMs });

test('makes the fixture of this version', async () => {
  const { api, deps } = service;
  const since = service.now().toISOString();
  const { callers, queries, receivers, idle, polling } = await fill(service, (ms) => (offsetMs += ms));
  await api.call('mutation { pauseSending { isPaused } }');
  const madeAt = service.now().toISOString();

  const versions = await deps.db.query<{ name: string; version: number }>(
    `select name, version from policy_version where source = 'SAVED' order by 1, 2`,
  );
  queries.push(
    ...LISTS.split(' ').map((name) => queryOf(name, 'first: 100')),
    queryOf('webhooks', 'first: 100, filter: { status: [ACTIVE, FAILING, DISABLED, DELETED] }'),
    queryOf('portalLinks', 'tenantId: "acme", first: 100'),
    ...['settings', 'eventTypes'].map((name) => queryOf(name)),
    ...['patient', 'brief', 'dropped'].map((name) => queryOf('policy', `name: "${name}"`)),
    ...versions.map(({ name, version }) => queryOf('policyVersion', `name: "${name}", version: ${version}`)),
    ...['', 'tenantId: "acme"', `webhookId: "${receivers[0]!.webhookId}"`].map((scope) =>
      queryOf('stats', `filter: { since: "${since}", until: "${madeAt}" ${scope} }`),
    ),
  );
  const asked = [
    ...queries.map((query) => ({ query })),
    ...callers.flatMap((caller) =>
      ['me', 'portalAccess', 'eventTypes'].map((name) => ({ ...caller, query: queryOf(name) })),
    ),
  ];
  const readings = await Promise.all(asked.map(async (one) => ({ ...one, answer: await read(api, one) })));
  expect(JSON.stringify(readings)).not.toContain('"hasNextPage":true');

  const mails = await deps.db.query<{ address: string }>(
    `select address from mail where status = 'WAITING' order by 1`,
  );
  const mailsOwed = mails.map(({ address }) => address);
  const saved: Expectations = {
    madeAt,
    adminKey: ADMIN_KEY,
    masterKey: MASTER_KEY,
    readings,
    receivers,
    mailsOwed,
    config,
    idle,
    polling,
  };

  const { text, rows } = await backUp(service);
  expect(Object.keys(rows).filter((table) => rows[table] === 0)).toEqual([]);
  const paths = pathsOf(JSON.parse(await readFile('package.json', 'utf8')).version);
  await mkdir(FOLDER, { recursive: true });
  await writeFile(paths.backup, text);
  await writeFile(paths.expectations, `${JSON.stringify(saved, null, 2)}\n`);
}, 120_000);
