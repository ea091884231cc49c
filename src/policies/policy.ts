import { formatDuration } from '../base/duration.ts';
import { compilePatterns } from '../base/event-types.ts';
import type { ModuleFault, RetentionScope, Slot } from './contract.ts';
import {
  completeSchema,
  type CompleteDefinition,
  type ModuleChoice,
  type PolicyDefinition,
  type WhileDisabled,
} from './definition.ts';
import type { ModuleRegistry } from './registry.ts';
import { compileSlot, compileTimer, type Decider, type NoticeTimer } from './slot.ts';
import { check, deepFreeze, fieldAt } from './validation.ts';

/** How a policy treats some event types. */
export interface Rule {
  /** The `byEventType` pattern; null for the policy's own settings. */
  readonly match: string | null;
  readonly timeoutMs: number;
  readonly backoff: Decider<'backoff'>;
  readonly responses: Decider<'responses'>;
}

export type PolicySource = 'PRESET' | 'CONFIG' | 'SAVED';

export interface Origin {
  readonly name: string;
  readonly version: number;
  readonly source: PolicySource;
  /** The definition before inheritance. */
  readonly written: PolicyDefinition;
}

export interface Policy extends Origin {
  readonly definition: CompleteDefinition;
  /** Why parts of it cannot work as written. Only a stored policy that has outlived a module or parent has any. */
  readonly problems: readonly string[];
  readonly whileDisabled: WhileDisabled;
  readonly probe: { afterFailures: number; everyMs: number } | null;
  readonly blockedAddress: 'retry' | 'fail';
  readonly resendWithinMs: number | null;
  readonly responseBodyChars: number;
  readonly selectable: boolean;
  readonly baseRule: Rule;
  readonly overrides: readonly { matches: (eventType: string) => boolean; rule: Rule }[];
  readonly notify: Decider<'notify'> | null;
  readonly noticeByTime: NoticeTimer;
  readonly disable: Decider<'disable'> | null;
  readonly retention: Decider<'retention'>;
}

export interface Compilation extends Origin {
  registry: ModuleRegistry;
  /** Where the definition stands in the user's input, for messages. */
  root: string[];
}

/** Never refuses a module or its options: the caller decides what `problems` mean. */
export function compile(definition: CompleteDefinition, { registry, root, ...origin }: Compilation): Policy {
  const parsed = check(completeSchema, definition, root);
  const problems: string[] = [];
  const slot = <S extends Slot>(slot: S, choice: ModuleChoice, ...within: PropertyKey[]): Decider<S> =>
    compileSlot(slot, choice, { registry, problems, path: [...root, ...within, slot] });

  const baseRule: Rule = {
    match: null,
    timeoutMs: parsed.timeout,
    backoff: slot('backoff', parsed.backoff),
    responses: slot('responses', parsed.responses),
  };
  const overrides = parsed.byEventType.map(({ match, timeout, backoff, responses }, index) => ({
    matches: compilePatterns([match]),
    rule: {
      match,
      timeoutMs: timeout ?? baseRule.timeoutMs,
      backoff: backoff ? slot('backoff', backoff, 'byEventType', index) : baseRule.backoff,
      responses: responses ? slot('responses', responses, 'byEventType', index) : baseRule.responses,
    },
  }));
  const { waiting, newEvents, holdFor } = parsed.whileDisabled;
  const policy: Policy = {
    ...origin,
    definition,
    problems,
    whileDisabled: { waiting, newEvents, holdForMs: holdFor },
    probe: parsed.probe && { afterFailures: parsed.probe.afterFailures, everyMs: parsed.probe.every },
    blockedAddress: parsed.blockedAddress,
    resendWithinMs: parsed.resendWithin,
    responseBodyChars: parsed.responseBodyChars,
    selectable: parsed.selectable,
    baseRule,
    overrides,
    notify: parsed.notify && slot('notify', parsed.notify),
    noticeByTime: parsed.notify ? compileTimer(parsed.notify, registry) : () => null,
    disable: parsed.disable && slot('disable', parsed.disable),
    retention: slot('retention', parsed.retention),
  };

  const { keepMs } = keepFor(policy, { tenantId: null, webhookId: null, status: 'FAILED' });
  if (keepMs !== null && parsed.resendWithin !== null && parsed.resendWithin > keepMs) {
    problems.push(
      `${fieldAt([...root, 'resendWithin'])}: ${formatDuration(parsed.resendWithin)} is longer than retention, which ` +
        `keeps a failed delivery for ${formatDuration(keepMs)}; shorten it, set it to null, or keep deliveries longer`,
    );
  }
  return deepFreeze(policy);
}

/** The same object for every event type under the same rule. */
export function ruleFor(policy: Policy, eventType: string): Rule {
  for (const { matches, rule } of policy.overrides) if (matches(eventType)) return rule;
  return policy.baseRule;
}

/** How long the rows in a scope are kept once finished; null means forever. */
export function keepFor(policy: Policy, scope: RetentionScope): { keepMs: number | null; faults: ModuleFault[] } {
  const faults: ModuleFault[] = [];
  return { keepMs: policy.retention(Object.freeze({ ...scope }), faults).keepMs, faults };
}
