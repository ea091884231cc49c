import { setTimeout as sleep } from 'node:timers/promises';
import { nowMs } from './time.ts';

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Makes `count` calls. Each caller starts its next as soon as its last is answered. */
export async function inParallel(
  count: number,
  callers: number,
  call: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  await Promise.all(
    times(callers, async () => {
      while (next < count) await call(next++);
    }),
  );
}

/** Makes `count` calls on a timetable, answered or not, so that a sender that stalls cannot slow its own load. */
export async function atRate(
  count: number,
  perSecond: number,
  call: (index: number) => Promise<unknown>,
): Promise<void> {
  const calls: Promise<unknown>[] = [];
  const errors: unknown[] = [];
  for (const startMs = nowMs(); calls.length < count && errors.length === 0; await sleep(1)) {
    const due = Math.min(count, ((nowMs() - startMs) * perSecond) / 1000);
    while (calls.length < due) calls.push(call(calls.length).catch((error) => errors.push(error)));
  }
  await Promise.all(calls);
  if (errors.length > 0) throw errors[0];
}
