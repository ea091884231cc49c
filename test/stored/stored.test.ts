import { createHmac, createPublicKey, verify } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { BackupReader } from '../../src/db/backup/read.ts';
import { restoreBackup } from '../../src/db/backup/restore.ts';
import { Database } from '../../src/db/database.ts';
import { migrations } from '../../src/db/migrations/index.ts';
import { advanceRecoveries } from '../../src/features/recovery/run.ts';
import { releaseScheduled } from '../../src/queue/release.ts';
import { createLog } from '../../src/server/log.ts';
import { startMailServer } from '../features/notices/support.ts';
import { send } from '../server/rest/support.ts';
import { Api } from '../support/api.ts';
import { createDatabase, query } from '../support/database.ts';
import type { Endpoint, Received } from '../support/receiver.ts';
import { startTestService, type TestService } from '../support/service.ts';
import { eventually, until } from '../support/until.ts';
import { FOLDER, pathsOf, type Expectations, type Receiving } from './fixture.ts';
import { read } from './readings.ts';

const HOUR_MS = 3_600_000;
const versions = readdirSync(FOLDER).flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? []);
const openBackup = (version: string) =>
  BackupReader.open(Readable.from([gzipSync(readFileSync(pathsOf(version).backup))]));

test("there is a fixture of this version's schema; if not, run `npm run fixture`", async () => {
  const backup = await openBackup(JSON.parse(readFileSync('package.json', 'utf8')).version);
  await backup.skipRest();
  expect(backup.header.migrations.toSorted()).toEqual(migrations.map((Step) => new Step().name).sort());
});

function expectSigned({ headers, body }: Received, { secrets, publicKey, signer }: Receiving) {
  const [id, timestamp] = [headers['webhook-id']!, Number(headers['webhook-timestamp'])];
  const signatures = headers['webhook-signature']!.split(' ');
  expect(signatures).toHaveLength(secrets.length);
  for (const secret of secrets.filter((one) => !one.startsWith('whsk_'))) {
    const standard = new Webhook(secret, secret.startsWith('whsec_') ? {} : { format: 'raw' });
    expect(signatures).toContain(standard.sign(id, new Date(timestamp * 1000), body));
  }
  if (signer === 'github') {
    expect(headers['x-hub-signature-256']).toBe(
      `sha256=${createHmac('sha256', secrets.at(-1)!).update(body).digest('hex')}`,
    );
  }
  if (!publicKey) return;
  const x = Buffer.from(publicKey.slice('whpk_'.length), 'base64').toString('base64url');
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
  const signature = Buffer.from(signatures.find((one) => one.startsWith('v1a,'))!.slice('v1a,'.length), 'base64');
  expect(verify(null, Buffer.from(`${id}.${timestamp}.${body}`), key, signature)).toBe(true);
}

function eventIdsIn({ headers, body }: Received): string[] {
  const isBatch = headers['webhook-id']!.startsWith('bat_');
  return isBatch ? JSON.parse(body).map((one: { event_id: string }) => one.event_id) : [headers['webhook-id']!];
}

const cases = versions.flatMap((version) => [
  { version, how: 'restored from a backup', isInPlace: false },
  { version, how: 'migrated in place at start', isInPlace: true },
]);

describe.each(cases)('the data of version $version, $how', ({ version, isInPlace }) => {
  const saved: Expectations = JSON.parse(readFileSync(pathsOf(version).expectations, 'utf8'));
  const { adminKey, masterKey, receivers, idle = [], polling } = saved;
  let database: Awaited<ReturnType<typeof createDatabase>>;
  let rows: Record<string, number>;
  let service: TestService | undefined;
  let offsetMs: number;

  /** At the time at which the fixture was made, so that nothing in it has expired however old it is. */
  async function start(role: 'api' | 'all', mail = {}) {
    await service?.stop();
    offsetMs = Date.parse(saved.madeAt) - Date.now();
    const config = { ...saved.config, databaseUrl: database.url, adminKey, masterKey, ...mail };
    service = await startTestService(config, { role, clockOffsetMs: () => offsetMs });
    return { ...service, api: new Api(service.url, adminKey) };
  }

  beforeAll(async () => {
    database = await createDatabase();
    const db = await Database.open(database.url, createLog('silent'));
    const backup = await openBackup(version);
    const { migrations: taken } = backup.header;
    // A restore that knows of no later migration leaves the database as that version left it.
    if (isInPlace)
      Object.assign(db.source, { migrations: db.source.migrations.filter(({ name }) => taken.includes(name!)) });
    ({ rows } = await restoreBackup(db, backup).finally(() => db.close()));
    const executed = await query(database.url, 'select from hookwright.migration');
    expect(executed).toHaveLength(isInPlace ? taken.length : migrations.length);
  });

  afterAll(async () => {
    await service?.stop();
    await database.drop();
  });

  test('has something in every table', () => {
    expect(rows.delivery).toBeGreaterThan(0);
    expect(Object.keys(rows).filter((table) => rows[table] === 0)).toEqual([]);
  });

  test('reads as it did then', async () => {
    const { api } = await start('api');
    // The audit log now masks the user name of a URL too.
    const readings: Expectations['readings'] = JSON.parse(JSON.stringify(saved.readings), (name, value) =>
      name === 'details' ? value.replace('//user:', '//****:') : value,
    );
    for (const reading of readings) expect({ ...reading, answer: await read(api, reading) }).toEqual(reading);
  });

  if (polling) {
    test('gives a consumer what it had not read, by the stored cursor and by its own', async () => {
      const { url } = await start('api');
      for (const after of ['', polling.cursor]) {
        const { json } = await send(new Api(url, polling.token), `GET /v1/poll?wait=10&after=${after}`);
        expect(json).toMatchObject({ events: polling.unreadIds.map((id) => ({ id })) });
      }
    });
  }

  if (idle.length > 0) {
    test('keeps the secrets for token servers, mutual TLS and brokers', async () => {
      const { deps } = await start('api');
      for (const { webhookId, secrets } of idle) {
        const [row] = await deps.db.query<{ credentials: Buffer }>('select credentials from webhook where id = $1', [
          webhookId,
        ]);
        const opened = JSON.stringify(deps.vault.open(row!.credentials, webhookId));
        for (const secret of secrets) expect(opened).toContain(secret);
      }
    });
  }

  test('sends every delivery, event and mail that was waiting, with its secrets, and nothing else', async () => {
    const smtp = await startMailServer();
    try {
      // A restored database is paused, so nothing can leave before every webhook points at this test's receiver.
      const { api, deps, receiver } = await start('all', { smtpUrl: smtp.url, mailFrom: 'webhooks@example.com' });
      const endpoints = new Map<string, Endpoint>(receivers.map(({ webhookId }) => [webhookId, receiver.endpoint()]));
      const webhooks = await deps.db.query<{ id: string; url: string }>('select id, url from webhook');
      const unsent = [...idle.map(({ webhookId }) => webhookId), polling?.webhookId];
      for (const { webhookId } of idle) expect((await api.webhook(webhookId)).status).toBe('DISABLED');
      for (const { id, url } of webhooks.filter((webhook) => !unsent.includes(webhook.id))) {
        // In SQL, since the API would ask for the credentials again, and it is the stored ones that are to be tried.
        const moved = endpoints.get(id)!.url.replace('//', `//${/\/\/([^/]*@)?/.exec(url)![1] ?? ''}`);
        await deps.db.query('update webhook set url = $2 where id = $1', [id, moved]);
      }
      await api.call('mutation { resumeSending { isPaused } }');
      for (const { webhookId, owed } of receivers) {
        if (Object.keys(owed).length > 0) await api.mutate('enable', { webhookId });
      }
      await until(async () => {
        const running = await api.call('{ recoveries(filter: { status: [RUNNING] }) { nodes { id } } }');
        offsetMs += running.nodes.length > 0 ? HOUR_MS / 10 : 2 * HOUR_MS;
        await advanceRecoveries(deps, 2000);
        return running.nodes.length === 0;
      });
      await releaseScheduled(deps, 10_000);
      const waiting = 'select from outbox union all select from deferred_event union all select from due';
      await until(async () => (await deps.db.query(waiting)).length === 0);

      for (const receiving of receivers) {
        const { webhookId, owed, isOrdered } = receiving;
        const { requests } = endpoints.get(webhookId)!;
        const inOrder = (ids: string[]) => (isOrdered ? ids : ids.toSorted());
        expect([webhookId, inOrder(requests.flatMap(eventIdsIn))]).toEqual([webhookId, inOrder(Object.keys(owed))]);
        for (const request of requests) {
          expectSigned(request, receiving);
          expect(request.headers).toMatchObject(receiving.headers);
          for (const eventId of eventIdsIn(request)) expect(request.body).toContain(owed[eventId]);
        }
      }
      expect(saved.mailsOwed).not.toEqual([]);
      await eventually(() => expect(saved.mailsOwed.filter((to) => smtp.mailsTo(to).length === 0)).toEqual([]));
    } finally {
      await smtp.close();
    }
  });
});
