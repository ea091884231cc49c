import { isDeepStrictEqual } from 'node:util';
import { checkEmails, hasScope, within } from '../../api/index.ts';
import { checkChannels } from '../../base/channels.ts';
import { checkEnvelope } from '../../base/envelope.ts';
import { badInput, Refusal } from '../../base/errors.ts';
import { checkEventPattern } from '../../base/event-types.ts';
import { checkKey, checkText } from '../../base/text.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { checkFilter, checkTransform } from '../../filters/index.ts';
import { checkAssignable, findPolicy } from '../policy-store/index.ts';
import type { WebhookContext, WebhookDeps } from './deps.ts';
import type { Settings, SettingsInput } from './settings-types.ts';

const MAX_DESCRIPTION_CHARS = 2000;
const MAX_METADATA_CHARS = 4096;
const MAX_PATTERNS = 1000;
const MAX_BATCH_SIZE = 100;
const MIN_RATE = 0.001;
const MAX_RATE = 1_000_000;

export type SettingsDeps = Pick<WebhookDeps, 'limits' | 'targets'>;

export const BUILT_IN_DEFAULTS: Settings = {
  uid: null,
  metadata: null,
  subscribedEvents: ['*'],
  channels: [],
  filter: null,
  description: null,
  notifyEmails: [],
  maxConcurrency: null,
  ratePerSecond: null,
  ordered: false,
  format: 'ENVELOPE',
  envelope: null,
  transform: null,
  batchSize: MAX_BATCH_SIZE,
  signer: null,
};

const CHECKS: {
  [Field in keyof Settings]: (given: NonNullable<SettingsInput[Field]>, deps: SettingsDeps) => Settings[Field];
} = {
  uid: checkUid,
  metadata: checkMetadata,
  subscribedEvents: checkPatterns,
  channels: (channels) => checkChannels('channels', channels),
  filter: (text) => checkFilter('filter', text),
  description: (text) => checkText('description', text, MAX_DESCRIPTION_CHARS),
  notifyEmails: (emails) => checkEmails('notifyEmails', emails),
  maxConcurrency: (count, { limits }) => within('maxConcurrency', 1, limits.tenantConcurrency)(count),
  ratePerSecond: within('ratePerSecond', MIN_RATE, MAX_RATE),
  ordered: Boolean,
  format: (format) => format,
  envelope: (names) => checkEnvelope('envelope', names),
  transform: (text) => checkTransform('transform', text),
  batchSize: within('batchSize', 1, MAX_BATCH_SIZE),
  signer: (name, deps) => checkSigner(deps, name.trim()),
};

/** The settings in which the input differs from `current`. */
export function checkValues(
  deps: SettingsDeps,
  input: SettingsInput,
  current: Settings,
  defaults = current,
): Partial<Settings> {
  const changes: Partial<Settings> = {};
  function check<Field extends keyof Settings>(field: Field): void {
    const given = input[field];
    // A null that was read and saved back must not bring in a default that was configured after the webhook was made.
    if (given === undefined || given === current[field]) return;
    const value = given === null ? defaults[field] : CHECKS[field](given, deps);
    if (!isDeepStrictEqual(value, current[field])) changes[field] = value;
  }
  for (const field of Object.keys(CHECKS)) check(field as keyof Settings);
  return changes;
}

/** The columns that the input changes: from those of `current`, or for a new webhook from the defaults. */
export function checkSettings(context: WebhookContext, input: SettingsInput, current?: Webhook): Partial<Webhook> {
  const { defaults } = context.deps.webhookRules;
  const changes = checkValues(context.deps, input, current ?? defaults, defaults);
  const policyName = checkPolicy(context, input.policy, current?.policyName ?? null);
  return policyName === undefined ? changes : { ...changes, policyName };
}

export function checkUid(uid: string): string {
  return checkKey('uid', uid.trim());
}

function checkMetadata(text: string): string {
  checkText('metadata', text, MAX_METADATA_CHARS);
  try {
    JSON.parse(text);
    return text;
  } catch {
    throw badInput('metadata', 'is not JSON. Give JSON text, such as {"plan":"pro"}.');
  }
}

function checkPatterns(patterns: string[]): string[] {
  const field = 'subscribedEvents';
  if (patterns.length === 0) {
    throw badInput(field, 'is empty, so nothing would be sent. Give a type, or ["*"] for every type.');
  }
  if (patterns.length > MAX_PATTERNS) {
    throw badInput(
      field,
      `has ${patterns.length} entries. Give at most ${MAX_PATTERNS}; use patterns such as "invoice.*".`,
    );
  }
  return [...new Set(patterns.map((pattern, index) => checkEventPattern(`${field}[${index}]`, pattern)))];
}

/** Anyone may give the current policy again, but only an admin may replace one that is not selectable. */
function checkPolicy(
  context: WebhookContext,
  name: string | null | undefined,
  current: string | null,
): string | null | undefined {
  if (name === undefined || (name?.trim() ?? null) === current) return undefined;
  if (current && findPolicy(context, current)?.selectable === false && !hasScope(context.caller, 'ADMIN')) {
    throw new Refusal('FORBIDDEN', `policy: an admin assigned "${current}", so changing it needs the scope ADMIN.`);
  }
  return name === null ? null : checkAssignable(context, 'policy', name);
}

/** An empty name means none, which null cannot say where the default is a signer. */
function checkSigner(deps: SettingsDeps, name: string): string | null {
  if (name === '') return null;
  const names = deps.targets.signerNames;
  if (names.includes(name)) return name;
  throw badInput('signer', `there is no signer of that name. Choose one of ${names.join(', ')}.`);
}
