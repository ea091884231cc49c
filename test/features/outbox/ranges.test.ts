import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { EVERYTHING, rangesAfter, type Range } from '../../../src/features/outbox/sql/ranges.ts';

const covers = (ranges: Range[], seq: number) => ranges.some(({ low, high }) => low <= seq && seq <= high);

test('whatever the order of commits, no row is lost sight of and none that was taken is looked at again', () => {
  const step = fc.tuple(fc.constantFrom('write', 'write', 'commit', 'rollback', 'take'), fc.nat(3));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 80, size: 'max' }), (steps) => {
      const open = new Map<number, { xid: number; seqs: number[] }>();
      const committed: number[] = [];
      const taken: number[] = [];
      let [ranges, nextXid, nextSeq] = [EVERYTHING, 1, 1];
      for (const [action, n] of steps) {
        if (action === 'write') {
          if (!open.has(n)) open.set(n, { xid: nextXid++, seqs: [] });
          open.get(n)!.seqs.push(nextSeq++);
        } else if (action !== 'take') {
          if (action === 'commit') committed.push(...(open.get(n)?.seqs ?? []));
          open.delete(n);
        } else if (committed.length > 0) {
          const seqs = committed.sort((a, b) => a - b).splice(0, n + 1);
          const oldestXid = Math.min(nextXid, ...[...open.values()].map(({ xid }) => xid));
          ranges = rangesAfter(ranges, { seqs, oldestXid, xid: nextXid++ });
          taken.push(...seqs);
        }
        const awaited = [...committed, ...[...open.values()].flatMap(({ seqs }) => seqs), nextSeq];
        expect(awaited.filter((seq) => !covers(ranges, seq))).toEqual([]);
        expect(taken.filter((seq) => covers(ranges, seq))).toEqual([]);
      }
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('a gap is forgotten once every transaction that could fill it has ended', () => {
  const withGap = rangesAfter(EVERYTHING, { seqs: [0, 2], oldestXid: 5, xid: 9 });
  expect(covers(rangesAfter(withGap, { seqs: [3], oldestXid: 8, xid: 10 }), 1)).toBe(true);
  expect(covers(rangesAfter(withGap, { seqs: [3], oldestXid: 9, xid: 10 }), 1)).toBe(false);
});

test('too many gaps are joined, and none is lost', () => {
  const seqs = Array.from({ length: 2000 }, (_, n) => 2 * n + 1);
  const ranges = rangesAfter(EVERYTHING, { seqs, oldestXid: 1, xid: 2 });
  expect(ranges).toHaveLength(500);
  expect(seqs.filter((seq) => !covers(ranges, seq - 1))).toEqual([]);
});
