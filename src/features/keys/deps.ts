import type { Logger } from 'pino';
import type { ApiDeps, Quotas, RequestContext } from '../../api/index.ts';
import type { RateLimit } from '../../base/rate-limit.ts';
import type { Listener } from '../../db/listener.ts';
import type { KeyCache } from './cache.ts';

export interface KeyDeps extends ApiDeps {
  listener: Listener;
  log: Logger;
  quotas: Quotas;
  keyCache: KeyCache;
  keyRate: RateLimit;
}

export type KeyContext = RequestContext<KeyDeps>;
