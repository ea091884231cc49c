import { z } from 'zod';
import { badInput, messageOf } from '../base/errors.ts';
import { checkEventPattern } from '../base/event-types.ts';
import { durationBetween } from './options.ts';
import { check, fieldAt, inputJsonSchema, type JsonSchema } from './validation.ts';

export const DEFAULT_POLICY = 'standard';

const MAX_DEFINITION_CHARS = 32_768;
const MAX_RULES = 50;
const MAX_RESPONSE_BODY_CHARS = 65_536;

const choice = z.looseObject({ use: z.string().trim().describe("The module's name. The other keys are its options.") });
const timeout = durationBetween('100ms', '2m').describe('The deadline for one attempt, from DNS to the response.');
const backoff = choice.describe('How long to wait after a failed attempt, and when to give up.');
const responses = choice.describe('Which failures are retried, end the delivery or disable the webhook.');

const rule = z.strictObject({
  match: z.string().trim().describe('An event type, or a pattern such as "otp.*".'),
  timeout: timeout.optional(),
  backoff: backoff.optional(),
  responses: responses.optional(),
});

export const completeSchema = z.strictObject({
  timeout,
  backoff,
  responses,
  notify: choice.nullable().describe('When to send "failing" and "recovered" notices. Null sends neither.'),
  disable: choice.nullable().describe('When failures disable the webhook. Null means never.'),
  retention: choice.describe('How long finished deliveries and events are kept.'),
  whileDisabled: z
    .strictObject({
      waiting: z.enum(['hold', 'fail']).describe('Whether waiting deliveries resume on enable, or are halted.'),
      newEvents: z.enum(['hold', 'skip', 'fail']).describe('Whether a new event waits, is passed over or is halted.'),
      holdFor: durationBetween('1s', '3650d').prefault('30d').describe('A delivery held for this long is halted.'),
    })
    .describe('What becomes of deliveries while the webhook is disabled.'),
  probe: z
    .strictObject({
      afterFailures: z.int().min(1).describe('Failed attempts in a row before probing starts.'),
      every: durationBetween('100ms', '1d').describe('The time between probes.'),
    })
    .nullable()
    .describe('Sends a dead receiver one attempt at a time until one succeeds. Null turns this off.'),
  blockedAddress: z.enum(['retry', 'fail']).describe('What follows an attempt to reach a blocked address.'),
  resendWithin: durationBetween('1s', '36500d')
    .nullable()
    .describe('How long after its last failure a delivery may be retried by hand. Null means while it is kept.'),
  responseBodyChars: z.int().min(0).max(MAX_RESPONSE_BODY_CHARS).describe('How much of each response body is logged.'),
  byEventType: z.array(rule).max(MAX_RULES).describe('Overrides for event types. The first match wins.'),
  selectable: z.boolean().describe("Lets a tenant's own key choose this policy. Not inherited."),
});

const writtenSchema = z.strictObject({
  extends: z.string().trim().optional().describe('The policy that fills in what is left out; "standard" by default.'),
  ...completeSchema.partial().shape,
});

/** A module's name and its options. */
export type ModuleChoice = z.input<typeof choice>;
/** A policy as written in a config file or saved. */
export type PolicyDefinition = z.input<typeof writtenSchema>;
/** With everything inherited filled in. Durations stay as they were written. */
export type CompleteDefinition = z.input<typeof completeSchema>;

/** A definition's `whileDisabled`, with its duration parsed. */
export interface WhileDisabled {
  waiting: 'hold' | 'fail';
  newEvents: 'hold' | 'skip' | 'fail';
  holdForMs: number;
}

function toJson(definition: unknown, field: string): string {
  try {
    return JSON.stringify(definition) ?? 'null';
  } catch (error) {
    throw badInput(field, `must be plain JSON: ${messageOf(error)}`);
  }
}

/** Checks all but the modules and what is inherited, and returns a copy. Errors name their place under `root`. */
export function checkDefinition(definition: unknown, root: string[]): PolicyDefinition {
  const json = toJson(definition, fieldAt(root));
  if (json.length > MAX_DEFINITION_CHARS) {
    throw badInput(fieldAt(root), `has ${json.length} characters of JSON; use at most ${MAX_DEFINITION_CHARS}`);
  }
  const copy: unknown = JSON.parse(json);
  check(writtenSchema, copy, root).byEventType?.forEach(({ match }, index) => {
    checkEventPattern(fieldAt([...root, 'byEventType', index, 'match']), match);
  });
  return copy as PolicyDefinition;
}

export function parentOf(definition: PolicyDefinition): string {
  return definition.extends?.trim() ?? DEFAULT_POLICY;
}

export function inherit(parent: CompleteDefinition, definition: PolicyDefinition): CompleteDefinition {
  const complete = { ...parent, selectable: false, ...definition };
  delete complete.extends;
  return { ...complete, whileDisabled: { holdFor: '30d', ...complete.whileDisabled } };
}

/** The JSON Schema of a definition as written. A module's slot shows only `use`; the module describes the rest. */
export function definitionJsonSchema(): JsonSchema {
  return inputJsonSchema(writtenSchema);
}
