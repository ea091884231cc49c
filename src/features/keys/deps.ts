import type { Logger } from 'pino';
import type { ApiDeps, Quotas, RequestContext } from '../../api/index.ts';
import type { RateLimit } from '../../base/rate-limit.ts';
import type { Listener } from '../../db/listener.ts';
import type { KeyCache } from './cache.ts';

export interface KeyDeps extends ApiDeps {
  /** Says whether the database can be reached. */
  listener: Listener;
  log: Logger;
  /** Each caller's share of the database connections and other resources. */
  quotas: Quotas;
  keyCache: KeyCache;
  /** Limits the requests of keys that are confined to a tenant. */
  keyRate: RateLimit;
  /** A session works only from this origin. */
  publicUrl?: string;
  /** Of the settings that decide who may sign in. A session works only under those that let it in. */
  signInFingerprint?: string;
}

export type KeyContext = RequestContext<KeyDeps>;
