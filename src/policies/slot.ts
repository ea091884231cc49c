import { z } from 'zod';
import { parseDuration } from '../base/duration.ts';
import { badInput, messageOf } from '../base/errors.ts';
import type { Fault, Slot, SlotDecisions, SlotFacts } from './contract.ts';
import type { ModuleChoice } from './definition.ts';
import { STANDARD } from './presets.ts';
import { ModuleRegistry } from './registry.ts';
import { check, deepFreeze, fieldAt, unknown } from './validation.ts';

/** A module with its options. It never throws: it adds to `faults` and answers with the slot's fallback. */
export type Decider<S extends Slot> = (facts: SlotFacts[S], faults: Fault[]) => SlotDecisions[S];
type Bound<S extends Slot> = (facts: SlotFacts[S]) => SlotDecisions[S];

const MAX_TEXT_CHARS = 300;

/** A module's text is stored and mailed, so it is kept short, on one line, and free of what Postgres refuses. */
function tidy(text: string): string {
  return text.slice(0, MAX_TEXT_CHARS).replace(/[\p{Cc}\p{Cs}]/gu, ' ');
}

function wholeMs(least: string, most: string): z.ZodType<number> {
  return z.number().min(parseDuration(least)).max(parseDuration(most)).transform(Math.round);
}

const reason = z.string().transform(tidy);
/** Twice the longest delay of a built-in module, which leaves room for jitter. */
const waitMs = wholeMs('0s', '60d');

const DECISIONS: { [S in Slot]: z.ZodType<SlotDecisions[S]> } = {
  backoff: z.object({ delayMs: waitMs.nullable(), reason }),
  responses: z.object({ action: z.enum(['retry', 'fail', 'disable']), retryAfterMs: waitMs.nullish(), reason }),
  notify: z.object({ shouldNotify: z.boolean(), reason }),
  disable: z.object({ shouldDisable: z.boolean(), reason }),
  retention: z.object({ keepMs: wholeMs('1s', '36500d').nullable() }),
};

function bind<S extends Slot>(slot: S, choice: ModuleChoice, registry: ModuleRegistry, path: PropertyKey[]): Bound<S> {
  const { use, ...written } = choice;
  const module = registry.find(slot, use);
  if (!module) throw badInput(fieldAt([...path, 'use']), unknown(`${slot} module`, use, registry.namesIn(slot)));
  const options = deepFreeze(check(module.options, written, path));
  return (facts) => {
    const decision: unknown = module.decide(options, facts);
    if (typeof (decision as Partial<Promise<unknown>> | undefined)?.then === 'function') {
      // Left alone, a rejection would end the process.
      Promise.resolve(decision).catch(() => {});
      throw new Error('returned a promise; decide must be synchronous');
    }
    // `check` words the fault, but is too slow for every decision.
    return DECISIONS[slot].safeParse(decision).data ?? check(DECISIONS[slot], decision, ['decision']);
  };
}

const builtIn = new ModuleRegistry([]);

/** As `standard` does, except that a broken `disable` or `retention` module does nothing. */
const FALLBACKS: { [S in Slot]: Bound<S> } = {
  backoff: bind('backoff', STANDARD.backoff, builtIn, []),
  responses: bind('responses', STANDARD.responses, builtIn, []),
  notify: bind('notify', STANDARD.notify, builtIn, []),
  disable: () => ({ shouldDisable: false, reason: '' }),
  retention: () => ({ keepMs: null }),
};

/** An unknown module or a bad option goes to `problems`, and makes a decider that always falls back. */
export function compileSlot<S extends Slot>(
  slot: S,
  choice: ModuleChoice,
  { registry, path, problems }: { registry: ModuleRegistry; path: PropertyKey[]; problems: string[] },
): Decider<S> {
  const fallBack = (error: unknown, facts: SlotFacts[S], faults: Fault[]): SlotDecisions[S] => {
    faults.push({ slot, module: choice.use, message: tidy(String(messageOf(error))) });
    return FALLBACKS[slot](facts);
  };
  let decide: Bound<S>;
  try {
    decide = bind(slot, choice, registry, path);
  } catch (error) {
    problems.push(messageOf(error));
    return (facts, faults) => fallBack(error, facts, faults);
  }
  return (facts, faults) => {
    try {
      return decide(facts);
    } catch (error) {
      return fallBack(error, facts, faults);
    }
  };
}
