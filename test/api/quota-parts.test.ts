import { text } from 'node:stream/consumers';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { ByteBudget } from '../../src/api/quotas/byte-budget.ts';
import { Throttle } from '../../src/api/quotas/throttle.ts';
import { ChangeQueue } from '../../src/api/subscriptions/change-queue.ts';
import { DEFAULT_LIMITS } from '../../src/base/limits.ts';
import { checkJsonShape } from '../../src/server/json-limits.ts';
import { streamJson } from '../../src/server/json-stream.ts';

describe('a byte budget', () => {
  const budgetOf = (bytes: number) => new ByteBudget(bytes, () => new Error('abandoned'));

  test('lets holders that grow all finish, with at most one of them over its capacity', async () => {
    const steps = fc.array(fc.integer({ min: 1, max: 150 }), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(fc.array(steps, { minLength: 1, maxLength: 12 }), async (holders) => {
      const budget = budgetOf(100);
      const largest = Math.max(...holders.map((sizes) => sizes.reduce((sum, size) => sum + size)));
      await Promise.all(
        holders.map(async (sizes) => {
          const hold = budget.open();
          for (const size of sizes) {
            await hold.reserve(size);
            expect(budget.heldBytes).toBeLessThanOrEqual(100 + largest);
          }
          hold.release();
        }),
      );
      expect(budget.heldBytes).toBe(0);
    });
    await fc.assert(property, { seed: 1 });
  });

  test('gives nothing to a holder that has gone', async () => {
    const budget = budgetOf(100);
    const [first, second] = [budget.open(), budget.open()];
    first.reserve(500);
    const waiting = second.reserve(1);
    second.release();
    await expect(waiting).rejects.toThrow('abandoned');
    await expect(second.reserve(1)).rejects.toThrow('abandoned');
    expect(budget.heldBytes).toBe(500);
  });
});

test('a throttle pauses for as long as the work took, counting what follows from its promises', async () => {
  let nowMs = 0;
  const pauses: number[] = [];
  const throttle = new Throttle({ nowMs: () => nowMs, sleep: async (ms) => void (pauses.push(ms), (nowMs += ms)) });
  async function work(ms: number) {
    await throttle.wait();
    for (let n = 0; n < 10; n++) await Promise.resolve();
    nowMs += ms;
  }
  await Promise.all([4, 4, 4, 100, 1].map(work));
  expect(pauses).toEqual([12, 100]);
});

test("a flood of one topic's changes neither delays nor drops another's", () => {
  const queue = new ChangeQueue<number>(1000);
  queue.push('quiet', 1);
  for (let n = 0; n < 1500; n++) queue.push('flood', n);
  queue.push('late', 1);
  const taken = queue.take(6);
  expect(taken.map(({ topic, followsGap }) => [topic, followsGap]).slice(0, 4)).toEqual([
    ['quiet', false],
    ['flood', true],
    ['flood', false],
    ['late', false],
  ]);
  const flood = [...taken, ...queue.take(1000)].filter(({ topic }) => topic === 'flood');
  expect(flood.map(({ change }) => change)).toEqual(Array.from({ length: 501 }, (_, n) => 999 + n));
  expect(queue.size).toBe(0);
});

test('streamed JSON is what JSON.stringify gives', async () => {
  const property = fc.asyncProperty(fc.jsonValue(), async (value) => {
    const answer = { data: value, missing: undefined, at: new Date(0), long: Array(3).fill('é"'.repeat(70_000)) };
    expect(await text(streamJson(answer, new Throttle()))).toBe(JSON.stringify(answer));
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test('brackets, commas and quotes within strings do not count as structure', () => {
  const check = (value: unknown) => () => checkJsonShape(Buffer.from(JSON.stringify(value)), DEFAULT_LIMITS);
  const strings = ['\\', '"[{,'.repeat(60_000), '\\"'];
  expect(check(strings)).not.toThrow();
  expect(check([...strings, ...Array(50_000).fill(0)])).toThrow('50000 values');
});
