import type { Logger } from 'pino';
import type { ApiDeps, RequestContext } from '../../api/index.ts';
import type { Database } from '../../db/database.ts';
import type { Publisher } from '../../queue/index.ts';
import type { PolicyCache } from '../policy-store/index.ts';

export interface NoticeDeps extends ApiDeps {
  hot: Database;
  log: Logger;
  policies: PolicyCache;
  publisher: Publisher;
}

export type NoticeContext = RequestContext<NoticeDeps>;
