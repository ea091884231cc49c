import type { Logger } from 'pino';
import type { ApiDeps, Broadcast, RequestContext } from '../../api/index.ts';
import type { KeyedMutex } from '../../base/keyed-mutex.ts';
import type { Database } from '../../db/database.ts';
import type { Recovery } from '../../entities/recovery.ts';
import type { PolicyCache } from '../policy-store/index.ts';

export interface RecoveryDeps extends ApiDeps {
  /** The pool whose planner may only use indexes, for statements that run often. */
  hot: Database;
  log: Logger;
  policies: PolicyCache;
  /** Lets each tenant count missed events one query at a time. */
  previewMutex: KeyedMutex;
  /** Tells subscribers of changed recoveries, by id. */
  recoveryChanges: Broadcast<string, Recovery>;
}

export type RecoveryContext = RequestContext<RecoveryDeps>;
