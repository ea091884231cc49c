import { expect, test } from '@jest/globals';
import pg from 'pg';
import { idBoundary } from '../../../src/base/ids.ts';
import { useService } from '../../support/service.ts';

const service = useService();

async function feed(variables, api = service.api) {
  const { nodes, pageInfo } = await api.call(
    `query ($filter: EventFeedFilter, $first: Int! = 50, $after: String) {
      eventFeed(filter: $filter, first: $first, after: $after) { nodes { id payload } pageInfo { hasNextPage endCursor } }
    }`,
    variables,
  );
  return { ids: nodes.map(({ id }) => id), after: pageInfo.endCursor, hasNextPage: pageInfo.hasNextPage };
}

async function duringTransaction(sql, work) {
  const client = new pg.Client(service.databaseUrl);
  await client.connect();
  try {
    await client.query(`begin; ${sql}`);
    const result = await work();
    await client.query('commit');
    return result;
  } finally {
    await client.end();
  }
}

test("pages oldest first within the key's tenant, and its last cursor picks up later events", async () => {
  const key = await service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: 'a' });
  const start = await feed({}, key);
  expect(start).toEqual({ ids: [], after: expect.any(String), hasNextPage: false });
  const ids = await service.api.publishMany('a', 3);
  await service.api.publish('b');
  const one = await feed({ first: 2, after: start.after }, key);
  expect(one).toMatchObject({ ids: ids.slice(0, 2), hasNextPage: true });
  const two = await feed({ first: 2, after: one.after }, key);
  expect(two).toMatchObject({ ids: ids.slice(2), hasNextPage: false });
  const later = await service.api.publish('a');
  expect((await feed({ after: two.after }, key)).ids).toEqual([later]);
  expect((await feed({ filter: { tenantId: 'b' } }, key)).ids).toEqual([]);
});

test('is narrowed by type and time', async () => {
  await service.api.publish('c', { type: 'wanted' });
  await service.advance('1s');
  const since = service.now();
  const [id] = await service.api.publishMany('c', [{ type: 'wanted' }, { type: 'other' }]);
  expect((await feed({ filter: { type: 'wanted', since } })).ids).toEqual([id]);
});

test('does not skip an event that commits late, even one with an old id', async () => {
  const filter = { tenantId: 'late' };
  const first = await service.api.publish('late');
  const start = await feed({ filter });
  expect(start.ids).toEqual([first]);
  const late = `${idBoundary('evt', service.deps.clock.now() - 60_000)}0000000000`;
  const [quick, during] = await duringTransaction(
    `insert into hookwright.event (id, tenant_id, type, payload) values ('${late}', 'late', 'a', '{}')`,
    async () => [await service.api.publish('late'), await feed({ filter, after: start.after })],
  );
  expect(during).toMatchObject({ ids: [], hasNextPage: true });
  expect((await feed({ filter, after: during.after })).ids).toEqual([late, quick]);
});

test('is not held up by a long transaction that writes something else', async () => {
  await duringTransaction('create table unrelated as select * from hookwright.event', async () => {
    const id = await service.api.publish('busy');
    expect(await feed({ filter: { tenantId: 'busy' } })).toMatchObject({ ids: [id], hasNextPage: false });
  });
});

test('a reader that follows several publishers sees every event once', async () => {
  let published;
  const publishers = Array.from({ length: 4 }, async (_, publisher) => {
    const ids = [];
    for (let count = 0; count < 25; count++) {
      const id = service.deps.ids.next('evt');
      await service.deps.db.transaction(async (session) => {
        await session.query(`insert into event (id, tenant_id, type, payload) values ($1, 'race', 'a', '{}')`, [id]);
        await session.query('select pg_sleep($1)', [publisher * 0.004]);
      });
      ids.push(id);
    }
    return ids;
  });
  void Promise.all(publishers).then((all) => (published = all.flat()));
  const seen = [];
  for (
    let page = { after: null, hasNextPage: true }, isOver = false;
    !isOver || page.hasNextPage;
    seen.push(...page.ids)
  ) {
    isOver = published !== undefined;
    page = await feed({ filter: { tenantId: 'race' }, after: page.after });
  }
  expect(seen.sort()).toEqual(published.sort());
});

test.each([{ after: 'junk' }, { first: 0 }, { first: 101 }])('refuses %j', async (variables) => {
  await expect(feed(variables)).rejects.toThrow(new RegExp(`^${Object.keys(variables)[0]}: `));
});
