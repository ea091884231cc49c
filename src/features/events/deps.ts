import type { ApiDeps, RequestContext } from '../../api/index.ts';
import type { SchemaCache } from '../../filters/index.ts';
import type { Intake } from '../../queue/index.ts';

export interface EventDeps extends ApiDeps {
  /** Gathers concurrent publishes into shared commits. */
  intake: Intake;
  schemas: SchemaCache;
}

export type EventContext = RequestContext<EventDeps>;
