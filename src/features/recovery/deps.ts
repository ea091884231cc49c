import type { Logger } from 'pino';
import type { ApiDeps, Broadcast, RequestContext } from '../../api/index.ts';
import type { KeyedMutex } from '../../base/keyed-mutex.ts';
import type { Database } from '../../db/database.ts';
import type { Listener } from '../../db/listener.ts';
import type { Recovery } from '../../entities/recovery.ts';
import type { PolicyCache } from '../policy-store/index.ts';

export interface RecoveryDeps extends ApiDeps {
  hot: Database;
  listener: Listener;
  log: Logger;
  policies: PolicyCache;
  previewMutex: KeyedMutex;
  recoveryChanges: Broadcast<string, Recovery>;
}

export type RecoveryContext = RequestContext<RecoveryDeps>;
