import { expect, test } from '@jest/globals';
import { hasRows, readRows, removeRows, type Queries } from '../../../src/features/outbox/sql/rows.ts';
import { query } from '../../support/database.ts';
import { useService } from '../../support/service.ts';
import { inTransaction } from './support.ts';

// No relay runs in this role, so the test can play it.
const service = useService({}, { role: 'api' });

const write = (count: number, payload = '{}') =>
  query(service.databaseUrl, `select hookwright.publish('a', $2) from generate_series(1, $1)`, [count, payload]);

const take = () =>
  service.deps.hot.transaction(async (session) => {
    const reading = (await readRows(session))!;
    await removeRows(session, reading, reading.rows.length);
    return reading.rows.length;
  });

test('while a long transaction holds vacuum back, a poll does not go over the rows that were deleted', async () => {
  await inTransaction(service.databaseUrl, async (long) => {
    await long.query(`select hookwright.publish('late', '{}')`);
    await write(6000);
    expect([await take(), await take(), await take()]).toEqual([2000, 2000, 2000]);

    const explained: Queries = {
      async query(sql) {
        const [row] = await service.deps.hot.query(`explain (analyze, buffers, format json) ${sql}`);
        const { Plan: plan } = row['QUERY PLAN'][0];
        expect(plan['Shared Hit Blocks'] + plan['Shared Read Blocks']).toBeLessThan(15);
        return service.deps.hot.query(sql);
      },
    };
    expect(await hasRows(explained)).toBe(false);
    await long.query('commit');
    expect(await hasRows(explained)).toBe(true);
    expect(await take()).toBe(1);
  });
});

test('large payloads are read a few at a time', async () => {
  await write(12, JSON.stringify('x'.repeat(1_000_000)));
  expect([await take(), await take()]).toEqual([9, 3]);
});
