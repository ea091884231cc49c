import { expect, test } from '@jest/globals';
import { LaneBuffer } from '../../src/queue/sending/buffer.ts';
import { BufferBudget } from '../../src/queue/sending/buffer-budget.ts';
import { FairQueue } from '../../src/queue/sending/fair-queue.ts';
import { takeShares, unitsOf, UnrecordedCount } from '../../src/queue/sending/unrecorded.ts';

const MB = 1024 * 1024;
const times = (length, make) => Array.from({ length }, (_, i) => make(i));
const resultOf = (tenantId, body = null, rows = 1) => ({ lane: { tenantId }, rows: Array(rows), outcome: { body } });

test('lanes that never send hold a bounded number of bytes, and leave another tenant its full reads', () => {
  const budget = new BufferBudget();
  const fill = (tenantId) => {
    const buffer = new LaneBuffer(budget, tenantId);
    buffer.restart(0, 100);
    while (buffer.needsRows) {
      const [read] = buffer.startReads([], 100);
      const payload = read.withPayloads ? '…' : null;
      buffer.finishRead(
        read,
        times(read.size, (i) => ({ seq: read.after + i + 1, payloadBytes: 16_000, payload })),
      );
    }
    return buffer;
  };
  const buffers = times(2000, () => fill('heavy'));
  const rows = buffers.flatMap((buffer) => buffer.rows);
  expect(rows.filter(({ payload }) => payload).length * 16_000).toBeLessThan(18 * MB);
  expect(rows.length).toBeLessThan(50_000);
  expect(buffers.at(-1).rows).toHaveLength(4);
  expect(fill('quiet').rows.filter(({ payload }) => payload)).toHaveLength(2 * 100);

  for (const buffer of buffers) buffer.clear();
  expect(fill('heavy').rows.filter(({ payload }) => payload)).toHaveLength(2 * 100);
});

test('unrecorded results count by their bytes, and one tenant cannot use up the room of all', () => {
  const count = new UnrecordedCount();
  const units = unitsOf(resultOf('heavy', 'a'.repeat(65_536), 100));
  expect([unitsOf(resultOf('quiet', 'ok')), units]).toEqual([1, 1600]);
  count.add('heavy', 10 * units);
  expect([count.isFullFor('heavy'), count.isFullFor('quiet'), count.isFull]).toEqual([true, false, false]);
  for (let i = 0; i < 4096; i++) count.add(`tenant ${i}`, 1);
  expect(count.isFull).toBe(true);
});

test("a commit takes a share of each tenant's results", () => {
  const [taken, rest] = takeShares([...times(3000, () => resultOf('heavy')), resultOf('quiet')]);
  expect([taken.length, taken.at(-1).lane.tenantId, rest.length]).toEqual([1025, 'quiet', 1976]);
});

test('tenants take turns in a queue, and a lane is in it once', () => {
  const queue = new FairQueue();
  const [a1, a2, a3, b1] = ['a', 'a', 'a', 'b'].map((tenantId, id) => ({ tenantId, id }));
  for (const lane of [a1, a2, a1, a3, b1]) queue.add(lane);
  expect(times(queue.size + 1, () => queue.shift())).toEqual([a1, b1, a2, a3, undefined]);
});
