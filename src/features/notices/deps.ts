import type { Logger } from 'pino';
import type { ApiDeps, RequestContext } from '../../api/index.ts';
import type { Database } from '../../db/database.ts';
import type { Publisher } from '../../queue/index.ts';
import type { PolicyCache } from '../policy-store/index.ts';

export interface NoticeDeps extends ApiDeps {
  /** The pool whose planner may only use indexes, for statements that run often. */
  hot: Database;
  log: Logger;
  policies: PolicyCache;
  /** Stores events in the caller's transaction. */
  publisher: Publisher;
}

export type NoticeContext = RequestContext<NoticeDeps>;
