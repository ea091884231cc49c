import { isDeepStrictEqual } from 'node:util';
import { HookwrightError, type Hookwright } from '../../client/index.ts';
import type { SyncFlags } from './command.ts';
import type { Entry, Problem } from './state.ts';

export type Kind = 'event type' | 'policy' | 'tenant' | 'webhook';

/** A value that is not known, or may be a secret, is left out. */
export interface FieldChange {
  name: string;
  from?: unknown;
  to?: unknown;
}

export interface Change {
  action: 'create' | 'update' | 'delete';
  kind: Kind;
  name: string;
  fields: FieldChange[];
}

/** Changes that are made together. */
export interface Step {
  changes: Change[];
  run(): Promise<unknown>;
}

/** What it takes to bring one kind of thing into line. The steps of a stage may run at once. */
export interface KindPlan {
  saves: Step[][];
  deletions: Step[][];
  unchanged: number;
}

/** What the planners of all kinds share. */
export interface Planning {
  client: Hookwright;
  flags: SyncFlags;
  problems: Problem[];
  report(status: string): void;
  /** The service cannot judge what depends on these until the plan's earlier steps have run. */
  pending: { policies: Set<string>; networksOfTenants: Set<string> };
}

export const CALLS_AT_ONCE = 4;

const ABOUT_THE_INPUT = ['BAD_USER_INPUT', 'CONFLICT', 'LIMIT_EXCEEDED'];

/** The result of `check`. If the service refuses the entry, null, and the refusal joins the problems. */
export async function checked<Result>(
  { problems }: Planning,
  { origin }: Entry<unknown>,
  check: () => Promise<Result>,
): Promise<Result | null> {
  try {
    return await check();
  } catch (error) {
    if (!(error instanceof HookwrightError) || error.isTemporary || !ABOUT_THE_INPUT.includes(error.code)) throw error;
    problems.push({ origin, message: error.message });
    return null;
  }
}

/** The first entry with each key. The others join the problems. */
export function firstOfEach<Input>(
  { problems }: Planning,
  entries: Entry<Input>[],
  keyOf: (input: Input) => string,
  describeKey: (input: Input) => string,
): Map<string, Entry<Input>> {
  const firsts = new Map<string, Entry<Input>>();
  for (const entry of entries) {
    const first = firsts.get(keyOf(entry.input));
    if (!first) firsts.set(keyOf(entry.input), entry);
    else
      problems.push({
        origin: entry.origin,
        message: `has the same ${describeKey(entry.input)} as ${first.origin}. Keep one.`,
      });
  }
  return firsts;
}

/** The fields in which two records differ. Null, an empty list and no value are alike. */
export function differences(from: object | undefined, to: object): FieldChange[] {
  const [before, after] = [new Map(Object.entries(from ?? {})), new Map(Object.entries(to))];
  const plain = (value: unknown): unknown => (isDeepStrictEqual(value, []) ? null : (value ?? null));
  return [...new Set([...after.keys(), ...before.keys()])]
    .map((name) => ({ name, from: plain(before.get(name)), to: plain(after.get(name)) }))
    .filter((field) => !isDeepStrictEqual(field.from, field.to))
    .map((field) => (from ? field : { name: field.name, to: field.to }));
}

export function deletion(kind: Kind, name: string, run: Step['run']): Step {
  return { changes: [{ action: 'delete', kind, name, fields: [] }], run };
}
