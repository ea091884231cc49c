import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 20;

/** The machine's monotonic clock, so that times taken in different processes can be compared. */
export function nowMs(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}

/** Polls until `check` gives something truthy. */
export async function until<T>(what: string, check: () => T | Promise<T>, limitMs = 60_000): Promise<NonNullable<T>> {
  for (const startMs = nowMs(); nowMs() - startMs < limitMs; await sleep(POLL_MS)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Waited ${limitMs / 1000} s for ${what}.`);
}
