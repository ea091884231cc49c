import { z } from 'zod';
import { badInput, Refusal } from '../base/errors.ts';
import { checkEventPattern } from '../base/event-types.ts';
import { checkText } from '../base/text.ts';
import { checkFilter } from '../delivery/publishing/filter.ts';
import type { BodyFormat, Webhook } from '../entities/webhook.ts';
import { hasScope, type Call } from './call.ts';
import { checkAssignable, findPolicy } from './policies.ts';

const MAX_DESCRIPTION_CHARS = 2000;
const MAX_PATTERNS = 1000;
const MAX_EMAILS = 5;
const MAX_BATCH_SIZE = 100;
const MIN_RATE = 0.001;
const MAX_RATE = 1_000_000;

const email = z.email({ pattern: z.regexes.html5Email }).max(254);

/** The settings that hold no secret. One left out is kept, and null restores its default. */
export interface SettingsInput {
  subscribedEvents?: string[] | null;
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
export function checkSettings(call: Call, input: SettingsInput, current?: Webhook): Partial<Webhook> {
  const { limits } = call.core;
  const columns: Partial<Webhook> = {
    subscribedEvents: setting(input.subscribedEvents, ['*'], checkPatterns),
    filter: setting(input.filter, null, (text) => checkFilter('filter', text)),
    description: setting(input.description, null, (text) => checkText('description', text, MAX_DESCRIPTION_CHARS)),
    policyName: checkPolicy(call, input.policy, current?.policyName ?? null),
    notifyEmails: setting(input.notifyEmails, [], (emails) => checkEmails('notifyEmails', emails)),
    maxConcurrency: setting(input.maxConcurrency, null, within('maxConcurrency', 1, limits.tenantConcurrency)),
    ratePerSecond: setting(input.ratePerSecond, null, within('ratePerSecond', MIN_RATE, MAX_RATE)),
    ordered: setting(input.ordered, false, Boolean),
    format: setting(input.format, 'ENVELOPE', (format) => format),
    batchSize: setting(input.batchSize, MAX_BATCH_SIZE, within('batchSize', 1, MAX_BATCH_SIZE)),
    signer: setting(input.signer, null, (name) => checkSigner(call, name.trim())),
  };
  return Object.fromEntries(Object.entries(columns).filter(([, value]) => value !== undefined));
}

function setting<Given, Value>(
  given: Given | null | undefined,
  byDefault: Value,
  check: (given: Given) => Value,
): Value | undefined {
  if (given === undefined) return undefined;
  return given === null ? byDefault : check(given);
}

export function within(field: string, min: number, max: number): (value: number) => number {
  return (value) => {
    if (value >= min && value <= max) return value;
    throw badInput(field, `is ${value}. Give ${min} to ${max}, or null for the default.`);
  };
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

export function checkEmails(field: string, texts: string[]): string[] {
  if (texts.length > MAX_EMAILS) throw badInput(field, `has ${texts.length} addresses. Give at most ${MAX_EMAILS}.`);
  const addresses = texts.map((text, index) => {
    if (email.safeParse(text.trim()).success) return text.trim();
    throw badInput(`${field}[${index}]`, 'is not an email address. Give one bare address, such as ops@example.com.');
  });
  return [...new Map(addresses.map((address) => [address.toLowerCase(), address])).values()];
}

/** A policy that an admin reserved can be saved back by anyone, but only an admin can take it off. */
function checkPolicy(call: Call, name: string | null | undefined, current: string | null): string | null | undefined {
  if (name === undefined || (name?.trim() ?? null) === current) return undefined;
  if (current && findPolicy(call, current)?.selectable === false && !hasScope(call.caller, 'ADMIN')) {
    throw new Refusal('FORBIDDEN', `policy: an admin assigned "${current}", so changing it needs the scope ADMIN.`);
  }
  return name === null ? null : checkAssignable(call, 'policy', name);
}

function checkSigner({ core }: Call, name: string): string {
  const names = core.targets.signerNames;
  if (names.includes(name)) return name;
  const cure = names.length > 0 ? `Choose one of ${names.join(', ')}.` : 'Add it to signers in hookwright.config.ts.';
  throw badInput('signer', `there is no signer of that name. ${cure}`);
}
