import { SLOTS } from './contract.ts';
import { DEFAULT_POLICY, inherit, parentOf, type CompleteDefinition } from './definition.ts';
import type { Origin } from './policy.ts';
import { STANDARD } from './presets.ts';
import { unknown } from './validation.ts';

export type Entry = Omit<Origin, 'name'>;
export type Entries = ReadonlyMap<string, Entry>;

/**
 * Stands in for what a saved policy can no longer inherit. No module can have this name, so each slot falls back and
 * reports a fault. Inheriting from `standard` instead could delete what the lost parent would have kept.
 */
export const LOST_SLOTS = Object.fromEntries(SLOTS.map((slot) => [slot, { use: '(lost)' }]));

/** The name and its ancestors, nearest first. It stops at `standard`, an unknown name or a repeated one. */
export function lineage(name: string, entries: Entries): string[] {
  const names = new Set<string>();
  let current = name;
  while (current !== DEFAULT_POLICY && entries.has(current) && !names.has(current)) {
    names.add(current);
    current = parentOf(entries.get(current)!.written);
  }
  return [...names, current];
}

export function resolve(name: string, entries: Entries): { definition: CompleteDefinition; problem: string | null } {
  const names = lineage(name, entries);
  const last = names.at(-1)!;
  const definition = names
    .slice(0, -1)
    .reduceRight<CompleteDefinition>(
      (parent, child) => inherit(parent, entries.get(child)!.written),
      last === DEFAULT_POLICY ? STANDARD : { ...STANDARD, ...LOST_SLOTS },
    );
  if (last === DEFAULT_POLICY) return { definition, problem: null };
  const others = [...entries.keys()].filter((other) => other !== name);
  const loop = `forms a loop (${names.join(' -> ')}); extend a policy outside it`;
  return { definition, problem: entries.has(last) ? loop : unknown('policy', last, others) };
}
