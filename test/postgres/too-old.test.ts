import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { query } from '../support/database.ts';
import { MASTER_KEY } from '../support/keys.ts';
import { startPostgres, type Postgres } from '../support/postgres.ts';
import { runCli } from '../support/process.ts';
import { startTestService } from '../support/service.ts';
import { until } from '../support/until.ts';

let postgres: Postgres;
beforeAll(async () => {
  const bin = process.env.POSTGRES_13_BIN;
  if (!bin) throw new Error('These tests need the folder of the programs of Postgres 13 in POSTGRES_13_BIN.');
  postgres = await startPostgres({ bin });
});
afterAll(() => postgres?.stop());

test.each(['serve', 'migrate'])('%s refuses Postgres 13 by name', async (command) => {
  const env = { DATABASE_URL: postgres.url, HOOKWRIGHT_MASTER_KEY: MASTER_KEY };
  const { code, stderr } = await runCli([command], { env });
  expect(code).not.toBe(0);
  expect(stderr).toMatch(/^The database is Postgres 13\.\d+, and Hookwright needs Postgres 14 or newer/m);
});

test("an application's outbox works on Postgres 13", async () => {
  expect(await runCli(['outbox', 'install', '--database-url', postgres.url])).toMatchObject({ code: 0 });
  const service = await startTestService({ outboxUrls: [postgres.url] });
  try {
    const hook = await service.hook();
    await query(postgres.url, `select hookwright.publish('a', '{}', $1)`, [hook.tenantId]);
    await until(() => hook.requests.length === 1);
  } finally {
    await service.stop();
  }
});
