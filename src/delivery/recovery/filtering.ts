import { setImmediate } from 'node:timers/promises';
import type { StoredEvent } from '../../db/payloads.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { compileFilter } from '../publishing/filter.ts';

const LONGEST_RUN_MS = 10;

/** The ids of the events that the webhook's filter accepts. A costly filter does not hold up the rest of the process. */
export async function passing({ filter }: Webhook, events: StoredEvent[]): Promise<Set<string>> {
  const accepts = compileFilter(filter!);
  const passed = new Set<string>();
  let pauseAt = performance.now() + LONGEST_RUN_MS;
  for (const event of events) {
    if (accepts(event)) passed.add(event.id);
    if (performance.now() < pauseAt) continue;
    await setImmediate();
    pauseAt = performance.now() + LONGEST_RUN_MS;
  }
  return passed;
}
