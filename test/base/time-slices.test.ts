import { setImmediate } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { awaited, inSlices, inSlicesFor } from '../../src/base/time-slices.ts';

/** Work that goes on until `state.isDone`, and counts its steps. */
function* endless(state: { steps: number; isDone: boolean }) {
  for (; !state.isDone; state.steps++) yield;
}

function* instant<Value>(value: Value) {
  yield;
  return value;
}

test("one tenant's endless work stops neither the event loop nor another tenant's work", async () => {
  const state = { steps: 0, isDone: false };
  const order: string[] = [];
  const slow = [endless(state), instant(0)].map((work, n) =>
    inSlices('slow', work).then(() => order.push(`slow ${n}`)),
  );
  await setImmediate();
  order.push(await inSlices('quiet', instant('quiet')));
  state.isDone = true;
  await Promise.all(slow);
  expect(order).toEqual(['quiet', 'slow 0', 'slow 1']);
});

test('work can wait for a promise, and catch its rejection', async () => {
  function* work() {
    const value = yield* awaited(setImmediate(1));
    try {
      yield* awaited(Promise.reject(new Error('refused')));
    } catch (error) {
      throw new Error(`${error.message} after ${value}`);
    }
  }
  await expect(inSlices('a', work())).rejects.toThrow('refused after 1');
});

test('work that outlasts the wait is abandoned', async () => {
  const state = { steps: 0, isDone: false };
  await inSlicesFor(20, [['slow', endless(state)]]);
  const { steps } = state;
  await inSlices('slow', instant(0));
  expect(steps).toBeGreaterThan(0);
  expect(state.steps).toBe(steps);
});
