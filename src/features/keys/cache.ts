import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { In } from 'typeorm';
import type { Database } from '../../db/database.ts';
import type { Listener } from '../../db/listener.ts';
import { serialLoader } from '../../db/serial-loader.ts';
import { ApiKey } from '../../entities/api-key.ts';

/** Bounds how long a revoked key works if the notification of it is lost without a sign. */
const CACHE_MS = 10_000;

const CACHED_KEYS = 10_000;

/** A token is long and random, so a fast hash is enough. */
export function hashOf(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}

/** The keys in use, by token. Any change to any key empties it. */
export class KeyCache {
  private readonly keys = new LRUCache<string, ApiKey>({ max: CACHED_KEYS, ttl: CACHE_MS });
  private generation = 0;
  private readonly lookups = serialLoader((tokens) => this.find(tokens));

  constructor(private readonly deps: { db: Database; listener: Listener }) {
    for (const signal of ['key', 'lost', 'connected'] as const) deps.listener.on(signal, () => this.clear());
  }

  /** Other processes hear of a change from Postgres. The one that made it calls this, so as not to wait for that. */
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
    if (key && this.deps.listener.isConnected) this.keys.set(token, key);
    return key;
  }

  private async find(tokens: readonly string[]): Promise<(ApiKey | null)[]> {
    const hashes = tokens.map(hashOf);
    const keys = await this.deps.db.orm.findBy(ApiKey, { tokenHash: In(hashes) });
    const byHash = new Map(keys.map((key) => [key.tokenHash.toString('hex'), key]));
    return hashes.map((hash) => byHash.get(hash.toString('hex')) ?? null);
  }
}
