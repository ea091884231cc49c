import { LRUCache } from 'lru-cache';
import type { Clock } from './clock.ts';

const MAX_TRACKED = 100_000;

/** A token bucket for each name, in this process: `count` at once, refilled evenly over `periodMs`. */
export class RateLimit {
  private readonly buckets = new LRUCache<string, { tokens: number; atMs: number }>({
    maxSize: MAX_TRACKED,
    sizeCalculation: () => 1,
  });

  constructor(
    private readonly clock: Clock,
    private readonly count: number,
    private readonly periodMs: number,
  ) {}

  /** Takes one token, if there is one. */
  allows(name: string): boolean {
    const atMs = this.clock.now();
    const last = this.buckets.get(name) ?? { tokens: this.count, atMs };
    const tokens = Math.min(this.count, last.tokens + (Math.max(0, atMs - last.atMs) * this.count) / this.periodMs);
    if (tokens < 1) return false;
    this.buckets.set(name, { tokens: tokens - 1, atMs });
    return true;
  }
}
