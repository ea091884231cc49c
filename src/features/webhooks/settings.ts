import { checkEmails, hasScope, within } from '../../api/index.ts';
import { checkChannels } from '../../base/channels.ts';
import { badInput, Refusal } from '../../base/errors.ts';
import { checkEventPattern } from '../../base/event-types.ts';
import { checkKey, checkText } from '../../base/text.ts';
import type { BodyFormat, Webhook } from '../../entities/webhook.ts';
import { checkFilter } from '../../filters/index.ts';
import { checkAssignable, findPolicy } from '../policy-store/index.ts';
import type { WebhookContext } from './deps.ts';

const MAX_DESCRIPTION_CHARS = 2000;
const MAX_METADATA_CHARS = 4096;
const MAX_PATTERNS = 1000;
const MAX_BATCH_SIZE = 100;
const MIN_RATE = 0.001;
const MAX_RATE = 1_000_000;

/** The settings that hold no secret. One left out is kept, and null restores its default. */
export interface SettingsInput {
  uid?: string | null;
  metadata?: string | null;
  subscribedEvents?: string[] | null;
  channels?: string[] | null;
  filter?: string | null;
  description?: string | null;
  policy?: string | null;
  notifyEmails?: string[] | null;
  maxConcurrency?: number | null;
  ratePerSecond?: number | null;
  ordered?: boolean | null;
  format?: BodyFormat | null;
  batchSize?: number | null;
  signer?: string | null;
}

/** The columns that the input sets. Those left undefined keep their value, or get the table's default. */
export function checkSettings(context: WebhookContext, input: SettingsInput, current?: Webhook): Partial<Webhook> {
  const { limits } = context.deps;
  const columns: Partial<Webhook> = {
    uid: setting(input.uid, null, checkUid),
    metadata: setting(input.metadata, null, checkMetadata),
    subscribedEvents: setting(input.subscribedEvents, ['*'], checkPatterns),
    channels: setting(input.channels, [], (channels) => checkChannels('channels', channels)),
    filter: setting(input.filter, null, (text) => checkFilter('filter', text)),
    description: setting(input.description, null, (text) => checkText('description', text, MAX_DESCRIPTION_CHARS)),
    policyName: checkPolicy(context, input.policy, current?.policyName ?? null),
    notifyEmails: setting(input.notifyEmails, [], (emails) => checkEmails('notifyEmails', emails)),
    maxConcurrency: setting(input.maxConcurrency, null, within('maxConcurrency', 1, limits.tenantConcurrency)),
    ratePerSecond: setting(input.ratePerSecond, null, within('ratePerSecond', MIN_RATE, MAX_RATE)),
    ordered: setting(input.ordered, false, Boolean),
    format: setting(input.format, 'ENVELOPE', (format) => format),
    batchSize: setting(input.batchSize, MAX_BATCH_SIZE, within('batchSize', 1, MAX_BATCH_SIZE)),
    signer: setting(input.signer, null, (name) => checkSigner(context, name.trim())),
  };
  return Object.fromEntries(Object.entries(columns).filter(([, value]) => value !== undefined));
}

/** Undefined (keep the column) if the field was left out, its default if null was given, else the checked value. */
function setting<Given, Value>(
  given: Given | null | undefined,
  byDefault: Value,
  check: (given: Given) => Value,
): Value | undefined {
  if (given === undefined) return undefined;
  return given === null ? byDefault : check(given);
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

function checkSigner({ deps }: WebhookContext, name: string): string {
  const names = deps.targets.signerNames;
  if (names.includes(name)) return name;
  const cure = names.length > 0 ? `Choose one of ${names.join(', ')}.` : 'Add it to signers in hookwright.config.ts.';
  throw badInput('signer', `there is no signer of that name. ${cure}`);
}
