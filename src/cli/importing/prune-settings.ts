import type { DesiredState, Entry } from './state.ts';

/** Not among them is what a receiver checks or parses: a webhook's secret, signer, headers and body change only when named. */
const WEBHOOK_SETTINGS = [
  ...['description', 'metadata', 'subscribedEvents', 'channels', 'filter', 'policy', 'notifyEmails'],
  ...['maxConcurrency', 'ratePerSecond', 'ordered'],
];

function reset<Input>(entries: Entry<Input>[] | undefined, fields: string[]): Entry<Input>[] | undefined {
  const nulls = Object.fromEntries(fields.map((name) => [name, null]));
  return entries?.map((entry) => ({ ...entry, input: { ...nulls, ...entry.input } }));
}

/** The state in which each setting that an entry leaves out goes back to its default. */
export function pruneSettings(desired: DesiredState): DesiredState {
  return {
    ...desired,
    // Not `restricted`: a line that is left out must not open a type's events to every tenant.
    eventTypes: reset(desired.eventTypes, ['description', 'example', 'schema', 'deprecated']),
    tenants: reset(desired.tenants, ['name', 'contacts', 'allowNetworks', 'maxConcurrency', 'grantedEvents', 'policy']),
    webhooks: reset(desired.webhooks, WEBHOOK_SETTINGS),
  };
}
