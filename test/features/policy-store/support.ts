import { applyRetention } from '../../../src/jobs/retention.ts';
import { until } from '../../support/until.ts';

export const keep = (keep) => ({ retention: { use: 'window', keep } });
export const delays = (...delays) => ({ backoff: { use: 'table', delays } });

/** Calls an operation with arguments that are text, numbers, booleans or null. */
function operation(kind, api, name, args, fields) {
  const list = Object.entries(args).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return api.call(`${kind} { ${name}(${list.join()}) { ${fields} } }`);
}

export const mutate = (api, name, args, fields = 'name version') => operation('mutation', api, name, args, fields);
export const ask = (api, name, args, fields) => operation('query', api, name, args, fields);

export const save = (api, name, definition, args = {}) =>
  mutate(api, 'savePolicy', { name, definition: JSON.stringify(definition), ...args });

/** The webhook's deliveries, once they have these statuses. */
export const settled = (api, webhookId, ...statuses) =>
  until(async () => {
    const deliveries = await api.deliveries({ webhookId });
    return deliveries.map(({ status }) => status).join() === statuses.join() && deliveries;
  });

const jobs = new WeakMap();

/** Moves the clock, and runs one lasting retention job until it has nothing left to delete. */
export async function retainAfter(service, time) {
  await service.advance(time);
  if (!jobs.has(service)) jobs.set(service, applyRetention(service.deps));
  while ((await jobs.get(service).runOnce()) > 0);
}
