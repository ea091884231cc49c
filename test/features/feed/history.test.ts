import { afterEach, expect, test } from '@jest/globals';
import { createDatabase, query } from '../../support/database.ts';
import { MASTER_KEY } from '../../support/keys.ts';
import { createServerFolder } from '../../support/postgres.ts';
import { runCli } from '../../support/process.ts';
import { startTestService, type TestService } from '../../support/service.ts';

const cleanUps: (() => Promise<unknown>)[] = [];
afterEach(async () => {
  while (cleanUps.length > 0) await cleanUps.pop()!();
});

async function emptyDatabase() {
  const { url, drop } = await createDatabase();
  cleanUps.push(drop);
  return url;
}

/** Postgres's own copy of the files. */
async function copyOf(url: string) {
  const copy = await emptyDatabase();
  const [from, to] = [url, copy].map((each) => new URL(each).pathname.slice(1));
  await query(process.env.TEST_POSTGRES_URL!, `drop database ${to}`);
  await query(process.env.TEST_POSTGRES_URL!, `create database ${to} template ${from}`);
  return copy;
}

async function restoredFrom(url: string) {
  const folder = await createServerFolder();
  cleanUps.push(folder.remove);
  const restored = await emptyDatabase();
  for (const [command, DATABASE_URL] of Object.entries({ backup: url, restore: restored })) {
    const env = { DATABASE_URL, HOOKWRIGHT_MASTER_KEY: MASTER_KEY };
    expect(await runCli([command, 'backup'], { cwd: folder.path, env })).toMatchObject({ code: 0 });
  }
  return restored;
}

async function serving<Result>(databaseUrl: string, work: (service: TestService) => Promise<Result>) {
  const service = await startTestService({ databaseUrl }, { role: 'api' });
  return work(service).finally(() => service.stop());
}

async function read({ api }: TestService, after?: string, first = 100) {
  const { nodes, pageInfo } = await api.call(
    'query ($after: String, $first: Int!) { eventFeed(after: $after, first: $first) { nodes { id } pageInfo { endCursor } } }',
    { after, first },
  );
  return { ids: nodes.map(({ id }) => id), cursor: pageInfo.endCursor };
}

const publishAndRead = (url: string, count: number, after?: string) =>
  serving(url, async (service) => ({
    published: await service.api.publishMany('a', count),
    ...(await read(service, after)),
  }));

test.each([
  ['our restore', restoredFrom],
  ["Postgres's copy", copyOf],
])(
  'after %s, a cursor that was ahead of it goes on with the first new event',
  async (_name, copy) => {
    const original = await emptyDatabase();
    const kept = await publishAndRead(original, 5);
    const early = await serving(original, (service) => read(service, undefined, 2));
    const restored = await copy(original);
    const lost = await publishAndRead(original, 20, kept.cursor);
    expect(lost.ids).toEqual(lost.published);

    const fresh = await publishAndRead(restored, 30, lost.cursor);
    expect(fresh.ids).toEqual(fresh.published);
    await serving(restored, async (service) => {
      expect((await read(service, fresh.cursor)).ids).toEqual([]);
      expect((await read(service, early.cursor)).ids).toEqual([...kept.published.slice(2), ...fresh.published]);
    });
  },
  120_000,
);

test('a cursor from a history that the database never had is refused', async () => {
  const original = await emptyDatabase();
  await publishAndRead(original, 2);
  const { cursor } = await publishAndRead(await copyOf(original), 2);
  await expect(publishAndRead(original, 5, cursor)).rejects.toMatchObject({
    code: 'CURSOR_LOST',
    message: expect.stringContaining('filter.since'),
  });
});

test('a cursor of 0.1.0 goes on where it was, or at the upgrade if it was ahead of the data', async () => {
  const url = await emptyDatabase();
  const before = await publishAndRead(url, 5);
  // As the upgrade finds it: events, and no epoch.
  await query(url, 'delete from hookwright.feed_epoch');
  await serving(url, async (service) => {
    const at = (position: number) => service.deps.vault.seal(position, 'event feed').toString('base64url');
    const after = await service.api.publishMany('a', 10);
    expect((await read(service, at(3))).ids).toEqual([...before.published.slice(3), ...after]);
    expect((await read(service, at(12))).ids).toEqual(after);
  });
});
