import type { ApiDeps, RequestContext } from '../../api/index.ts';
import type { SchemaCache } from '../../filters/index.ts';

export interface EventTypeDeps extends ApiDeps {
  schemas: SchemaCache;
}

export type EventTypeContext = RequestContext<EventTypeDeps>;
