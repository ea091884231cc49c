import { haltStranded, type Core } from '../delivery/index.ts';
import type { Job } from './job.ts';

/** Ends the deliveries that deleted and disabled webhooks will not send. */
export function haltDeliveries(core: Core): Job {
  return { name: 'halt-deliveries', everyMs: 1000, runOnce: () => haltStranded(core, 2000) };
}
