import { z } from 'zod';
import { parseDuration } from '../base/duration.ts';
import { badInput, messageOf } from '../base/errors.ts';
import type { Health } from '../base/health.ts';
import type { AttemptFacts, ModuleFault, Slot, SlotDecisions, SlotFacts, SlotModule } from './contract.ts';
import type { ModuleChoice } from './definition.ts';
import { STANDARD } from './presets.ts';
import { ModuleRegistry } from './registry.ts';
import { check, deepFreeze, fieldAt, unknown } from './validation.ts';

/** A module with its options. It never throws: it adds to `faults` and answers with the slot's fallback. */
export type Decider<S extends Slot> = (facts: SlotFacts[S], faults: ModuleFault[]) => SlotDecisions[S];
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

function moduleOf<S extends Slot>(
  slot: S,
  { use, ...written }: ModuleChoice,
  registry: ModuleRegistry,
  path: PropertyKey[],
): { module: SlotModule<S>; options: unknown } {
  const module = registry.find(slot, use);
  if (!module) throw badInput(fieldAt([...path, 'use']), unknown(`${slot} module`, use, registry.namesIn(slot)));
  return { module, options: deepFreeze(check(module.options, written, path)) };
}

function checkAnswer<Answer>(schema: z.ZodType<Answer>, answer: unknown, method: string): Answer {
  if (typeof (answer as Partial<Promise<unknown>> | undefined)?.then === 'function') {
    // Left alone, a rejection would end the process.
    Promise.resolve(answer).catch(() => {});
    throw new Error(`returned a promise; ${method} must be synchronous`);
  }
  // `check` gives the better message, but is too slow for every decision.
  const parsed = schema.safeParse(answer);
  return parsed.success ? parsed.data : check(schema, answer, ['decision']);
}

function bind<S extends Slot>(slot: S, choice: ModuleChoice, registry: ModuleRegistry, path: PropertyKey[]): Bound<S> {
  const { module, options } = moduleOf(slot, choice, registry, path);
  return (facts) => checkAnswer(DECISIONS[slot], module.decide(options, facts), 'decide');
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
  const fallBack = (error: unknown, facts: SlotFacts[S], faults: ModuleFault[]): SlotDecisions[S] => {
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

/** A notify module's `dueAt`, with its options. Like a decider, it never throws. */
export type NoticeTimer = (health: Health, faults: ModuleFault[]) => number | null;

const dueMs = z.number().nullable();

function bindTimer(choice: ModuleChoice, registry: ModuleRegistry): (health: AttemptFacts['health']) => number | null {
  const { module, options } = moduleOf('notify', choice, registry, ['notify']);
  return (health) => (module.dueAt ? checkAnswer(dueMs, module.dueAt(options, health), 'dueAt') : null);
}

const fallbackTimer = bindTimer(STANDARD.notify, builtIn);

/** `compileSlot` reports an unknown module or a bad option. Here it only leads to the fallback. */
export function compileTimer(choice: ModuleChoice, registry: ModuleRegistry): NoticeTimer {
  let timer: typeof fallbackTimer | undefined;
  return (health, faults) => {
    if (!health.incident) return null;
    const shown = deepFreeze({ ...health, incident: { ...health.incident } });
    try {
      const atMs = (timer ??= bindTimer(choice, registry))(shown);
      // Such a time would stay due after every notice.
      const isSpent = atMs !== null && shown.incident.isAnnounced && atMs <= (shown.noticedMs ?? -Infinity);
      return isSpent ? null : atMs;
    } catch (error) {
      faults.push({ slot: 'notify', module: choice.use, message: tidy(String(messageOf(error))) });
      return fallbackTimer(shown);
    }
  };
}
