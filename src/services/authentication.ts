import { createHash } from 'node:crypto';
import DataLoader from 'dataloader';
import { LRUCache } from 'lru-cache';
import { In } from 'typeorm';
import { Refusal } from '../base/errors.ts';
import type { Core } from '../delivery/index.ts';
import { ApiKey } from '../entities/api-key.ts';
import { perCore, type Call } from './call.ts';
import { quotaOf } from './quotas/quota.ts';
import { RateLimit } from './rate-limit.ts';

/** Bounds how long a revoked key works if the notification of it is lost without a sign. */
const CACHE_MS = 10_000;
const CACHED_KEYS = 10_000;

/** A token is long and random, so a fast hash is enough. */
export function hashOf(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}

/** The keys in use, by token. Any change to any key empties it. */
class KeyCache {
  private readonly keys = new LRUCache<string, ApiKey>({ max: CACHED_KEYS, ttl: CACHE_MS });
  private generation = 0;
  /** Anyone can ask for a token that is not known, so all lookups share one statement at a time. */
  private readonly lookups = new DataLoader<string, ApiKey | null>((tokens) => (this.lookup = this.find(tokens)), {
    cache: false,
    maxBatchSize: 10_000,
    batchScheduleFn: (start) => void this.lookup.then(start, start),
  });
  private lookup: Promise<unknown> = Promise.resolve();

  constructor(private readonly core: Core) {
    for (const signal of ['key', 'lost', 'connected'] as const) core.listener.on(signal, () => this.clear());
  }

  clear(): void {
    this.generation++;
    this.keys.clear();
  }

  get(token: string): ApiKey | undefined {
    return this.keys.get(token);
  }

  async load(token: string): Promise<ApiKey | null> {
    const { generation } = this;
    const key = await this.lookups.load(token);
    // The row may have been read just before the change that emptied the cache.
    if (generation !== this.generation) return this.load(token);
    if (key && this.core.listener.isConnected) this.keys.set(token, key);
    return key;
  }

  private async find(tokens: readonly string[]): Promise<(ApiKey | null)[]> {
    const hashes = tokens.map(hashOf);
    const keys = await this.core.db.orm.findBy(ApiKey, { tokenHash: In(hashes) });
    const byHash = new Map(keys.map((key) => [key.tokenHash.toString('hex'), key]));
    return hashes.map((hash) => byHash.get(hash.toString('hex')) ?? null);
  }
}

const cacheOf = perCore((core) => new KeyCache(core));
const rateOf = perCore(({ clock, limits }) => new RateLimit(clock, limits.tenantKeyRequestsPerSecond, 1000));

/** Other processes hear of a change from Postgres. This one must not wait for that. */
export function forgetKeys(core: Core): void {
  cacheOf(core).clear();
}

/** Why the key no longer works, if it does not. */
export function refusalOf({ clock }: Core, key: ApiKey): Refusal | null {
  if (key.revokedAt) return new Refusal('UNAUTHENTICATED', 'This key has been revoked. Ask for a new one.');
  if (!key.expiresAt || key.expiresAt.getTime() > clock.now()) return null;
  return new Refusal('UNAUTHENTICATED', `This key expired at ${key.expiresAt.toISOString()}. Ask for a new one.`);
}

/** Starts a call for the holder of an `Authorization` value, or refuses it. Counts towards the key's request rate. */
export async function authenticate(core: Core, authorization: unknown): Promise<Call> {
  const token = typeof authorization === 'string' && /^\s*bearer\s+(\S+)\s*$/i.exec(authorization)?.[1];
  if (!token) throw new Refusal('UNAUTHENTICATED', 'Send an API key as "Authorization: Bearer KEY".');
  if (!core.listener.isConnected) {
    throw new Refusal('UNAVAILABLE', 'The database is not available, and nothing was done. Send again shortly.');
  }
  const cache = cacheOf(core);
  const caller = cache.get(token) ?? (await cache.load(token));
  if (!caller) throw new Refusal('UNAUTHENTICATED', 'This key is not known. Check that all of it was copied.');
  const refusal = refusalOf(core, caller);
  if (refusal) throw refusal;
  // Links draw on their maker's rate in their tenant, or a key could raise its own by making them.
  if (caller.tenantId !== null && !rateOf(core).allows(`${caller.makerId ?? caller.id} ${caller.tenantId}`)) {
    const most = core.limits.tenantKeyRequestsPerSecond;
    throw new Refusal('LIMIT_EXCEEDED', `This key may make ${most} requests a second. Slow down, or use publishBatch.`);
  }
  return { core: quotaOf({ core, caller }).core, caller };
}
