import type { Logger } from 'pino';
import type { ApiDeps, RequestContext } from '../../api/index.ts';
import type { Database } from '../../db/database.ts';
import type { SchemaCache } from '../../filters/index.ts';
import type { Publisher } from '../../queue/index.ts';

export interface OutboxDeps extends ApiDeps {
  hot: Database;
  log: Logger;
  schemas: SchemaCache;
  publisher: Publisher;
}

export type OutboxContext = RequestContext<OutboxDeps>;
