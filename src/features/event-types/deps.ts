import type { ApiDeps, RequestContext } from '../../api/index.ts';
import type { SchemaCache } from '../../filters/index.ts';
import type { PolicyLookup } from '../../queue/index.ts';

export interface EventTypeDeps extends ApiDeps {
  schemas: SchemaCache;
  policies: PolicyLookup;
}

export type EventTypeContext = RequestContext<EventTypeDeps>;
