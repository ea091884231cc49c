import type { CreateWebhookInput, SaveEventTypeInput } from '../../../client/generated/schema.ts';
import { OPERATOR_TENANT } from '../../../entities/tenant.ts';
import type { DesiredState } from '../state.ts';
import type { Feature, SvixAccount, SvixApplication, SvixEndpoint, SvixEventType } from './read.ts';

export interface ConvertOptions {
  /** Which of an application's ids becomes the tenant's. One with no uid gives its id either way. */
  tenantId: 'uid' | 'id';
  /** Whether to carry the event types' schemas. */
  schemas?: boolean;
}

/** Something in Svix that has no equal here. */
export interface Gap {
  origin: string;
  message: string;
  /** What becomes of the thing at `origin`: it is left out, made disabled, or imported without this detail. */
  effect: 'LEFT_OUT' | 'DISABLED' | 'IMPORTED';
}

export interface Conversion {
  state: Required<Pick<DesiredState, 'eventTypes' | 'tenants' | 'webhooks'>>;
  gaps: Gap[];
}

type AddGap = (effect: Gap['effect'], message: string) => void;

const FEATURES: Record<Feature, { name: string; cure: string }> = {
  transformation: {
    name: 'a transformation',
    cure: 'Its code may change or drop requests. Give the webhook the same body and filter',
  },
  oauth: { name: 'OAuth', cure: 'Agree on another credential with the receiver' },
  mtls: { name: 'a client certificate', cure: 'Agree on another credential with the receiver' },
  ca: { name: 'a certificate authority of its own', cure: 'Add it to NODE_EXTRA_CA_CERTS' },
};

const rateOf = (owner: SvixApplication | SvixEndpoint): number => owner.throttleRate || owner.rateLimit || Infinity;
const hasKeys = (object: object): boolean => Object.keys(object).length > 0;

/** Svix shows an Ed25519 key's public half alone, and an HMAC key as base64 whose prefix is optional. */
function secretOf(key: string, addGap: AddGap): Pick<CreateWebhookInput, 'secret' | 'signatureScheme'> {
  if (/^wh(sec|sk)_/.test(key)) return { secret: key };
  if (!key.includes('_')) return { secret: `whsec_${key}` };
  addGap('DISABLED', "Svix does not give out its private key. Give the receiver the webhook's new publicKey.");
  return { signatureScheme: 'ED25519' };
}

function webhookOf(endpoint: SvixEndpoint, application: SvixApplication, addGap: AddGap): CreateWebhookInput {
  if (endpoint.disabled) addGap('DISABLED', 'It is disabled in Svix.');
  for (const name of endpoint.sensitive.toSorted()) {
    addGap('DISABLED', `Svix hides the value of its header ${name}. Set that header on the webhook.`);
  }
  for (const { name, use } of endpoint.features) {
    const feature = FEATURES[name];
    if (use === true) addGap('DISABLED', `It has ${feature.name}. ${feature.cure}.`);
    // A missing credential fails in plain sight, whereas a missing transformation delivers what it should not.
    else addGap(name === 'transformation' ? 'DISABLED' : 'IMPORTED', `Svix will not say if it has ${feature.name}.`);
  }
  const rate = Math.min(rateOf(endpoint), rateOf(application));
  return {
    uid: endpoint.uid ?? endpoint.id,
    url: endpoint.url,
    description: endpoint.description || null,
    metadata: hasKeys(endpoint.metadata) ? sortedJson(endpoint.metadata) : null,
    channels: endpoint.channels?.toSorted() ?? [],
    ratePerSecond: rate === Infinity ? null : rate,
    headers: sortedEntries(endpoint.headers).map(([name, value]) => ({ name, value })),
    // These three are always given, so that no default in the config changes what a receiver gets.
    subscribedEvents: (endpoint.eventTypes ?? endpoint.filterTypes)?.toSorted() ?? ['*'],
    format: 'RAW',
    signer: 'svix',
    ...secretOf(endpoint.key, addGap),
  };
}

/** Svix gives its maps and sets in a new order each time, which a second run would take for a change. */
function sortedEntries<Value>(object: Record<string, Value>): [string, Value][] {
  return Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1));
}

function sortedJson(object: Record<string, string>): string {
  return JSON.stringify(Object.fromEntries(sortedEntries(object)));
}

function isFlagged(type: SvixEventType): boolean {
  return Boolean(type.featureFlag || type.featureFlags?.length);
}

/**
 * In Svix a flag only hides a type from the portal, and is a property of a token, not of an application. Granting what
 * the endpoints get today keeps every event arriving.
 */
function grantsOf({ endpoints }: SvixApplication, flagged: string[]): string[] {
  const lists = endpoints.map((endpoint) => endpoint.eventTypes ?? endpoint.filterTypes);
  return flagged.filter((name) => lists.some((types) => !types || types.includes(name)));
}

function eventTypeOf(type: SvixEventType, options: ConvertOptions, addGap: AddGap): SaveEventTypeInput | null {
  if (type.archived) return null;
  const restricted = isFlagged(type);
  if (restricted) {
    addGap(
      'IMPORTED',
      'It has a feature flag, so it is restricted. Only applications with an endpoint that gets it are granted it.',
    );
  }
  if (type.groupName) addGap('IMPORTED', 'The catalogue has no groups.');
  const versions = Object.entries(type.schemas ?? {}).sort(([a], [b]) => b.localeCompare(a, 'en', { numeric: true }));
  const [version, schema] = versions[0] ?? [];
  const input: SaveEventTypeInput = {
    name: type.name,
    description: type.description || null,
    deprecated: type.deprecated,
    ...(restricted && { restricted }),
  };
  if (!schema) return input;
  const { examples } = schema as { examples?: unknown };
  if (Array.isArray(examples) && examples.length > 0) input.example = JSON.stringify(examples[0]);
  if (!options.schemas) {
    addGap('IMPORTED', 'Its schema would refuse events that do not fit. Add --schemas if all of them do.');
    return input;
  }
  if (versions.length > 1) addGap('IMPORTED', `Of its schemas, only version ${version} is kept.`);
  return { ...input, schema: JSON.stringify(schema) };
}

/** What the service must hold to stand in for Svix, and where it cannot. */
export function convert(account: SvixAccount, options: ConvertOptions): Conversion {
  const state: Conversion['state'] = { eventTypes: [], tenants: [], webhooks: [] };
  const gaps: Gap[] = [];
  const gapsOf =
    (origin: string): AddGap =>
    (effect, message) =>
      gaps.push({ origin, message, effect });

  for (const type of account.eventTypes) {
    const origin = `event type ${type.name}`;
    const input = eventTypeOf(type, options, gapsOf(origin));
    if (input) state.eventTypes.push({ origin, input });
  }

  const flagged = state.eventTypes.flatMap(({ input }) => (input.restricted ? input.name : [])).sort();
  for (const application of account.applications) {
    const tenantId = application[options.tenantId] ?? application.id;
    const origin = `application ${tenantId}`;
    const addGap = gapsOf(origin);
    if (tenantId === OPERATOR_TENANT) {
      addGap('LEFT_OUT', "That is the id of the operator's tenant. Change its uid, or add --tenant-id id.");
      continue;
    }
    const grantedEvents = grantsOf(application, flagged);
    state.tenants.push({
      origin,
      input: { id: tenantId, name: application.name, ...(grantedEvents.length > 0 && { grantedEvents }) },
    });
    if (hasKeys(application.metadata)) addGap('IMPORTED', 'A tenant has no metadata.');
    if (rateOf(application) < Infinity && application.endpoints.length > 1) {
      addGap('IMPORTED', `Its limit of ${rateOf(application)} a second now holds for each webhook, not for their sum.`);
    }
    for (const { id } of application.destinations) {
      gapsOf(`destination ${id} of ${tenantId}`)('LEFT_OUT', 'Only endpoints are imported. Set it up by hand.');
    }
    for (const endpoint of application.endpoints) {
      const origin = `endpoint ${endpoint.uid ?? endpoint.id} of ${tenantId}`;
      const before = gaps.length;
      const input = webhookOf(endpoint, application, gapsOf(origin));
      const disabled = gaps.slice(before).some(({ effect }) => effect === 'DISABLED');
      state.webhooks.push({ origin, input: { ...input, tenantId, disabled } });
    }
  }

  for (const { id } of account.operationalEndpoints) {
    gapsOf(`operational endpoint ${id}`)('LEFT_OUT', 'Operational events differ here. Subscribe to hookwright.*.');
  }
  return { state, gaps };
}
