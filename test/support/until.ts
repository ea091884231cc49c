import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `check` returns something truthy, and returns that. An `expect` that throws counts as not yet. */
export async function until<T>(check: () => T | Promise<T>, timeoutMs = 20_000): Promise<NonNullable<T>> {
  const endsAt = performance.now() + timeoutMs;
  for (let waitMs = 5; ; waitMs = Math.min(waitMs * 1.5, 100)) {
    let failure: unknown = new Error(`Still not true: ${check}`);
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      failure = error;
    }
    if (performance.now() > endsAt) throw failure;
    await sleep(waitMs);
  }
}

/** Repeats the assertions until they hold. */
export async function eventually(assert: () => unknown, timeoutMs?: number): Promise<void> {
  await until(async () => (await assert(), true), timeoutMs);
}
