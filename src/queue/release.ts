import type { QueueDeps } from './deps.ts';
import { releaseDue } from './sql/schedule.ts';

const RELEASES_AT_ONCE = 1000;

/** Hands, for about `budgetMs`, the scheduled attempts that have come due to the senders. Returns how many. */
export async function releaseScheduled(
  { hot, clock }: Pick<QueueDeps, 'hot' | 'clock'>,
  budgetMs: number,
): Promise<number> {
  const endsAt = performance.now() + budgetMs;
  let total = 0;
  let released: number;
  do {
    released = await releaseDue(hot, new Date(clock.now()), RELEASES_AT_ONCE);
    total += released;
  } while (released === RELEASES_AT_ONCE && performance.now() < endsAt);
  return total;
}
