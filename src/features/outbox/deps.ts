import type { Logger } from 'pino';
import type { ApiDeps, RequestContext } from '../../api/index.ts';
import type { Database } from '../../db/database.ts';
import type { SchemaCache } from '../../filters/index.ts';
import type { Publisher } from '../../queue/index.ts';

export interface OutboxDeps extends ApiDeps {
  /** The pool whose planner may only use indexes, for statements that run often. */
  hot: Database;
  log: Logger;
  schemas: SchemaCache;
  /** Stores events in the caller's transaction. */
  publisher: Publisher;
}

export type OutboxContext = RequestContext<OutboxDeps>;
