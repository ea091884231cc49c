import { isValues, type Values } from './form/schema.ts';

const moduleOf = (value: unknown): unknown => (isValues(value) ? value.use : undefined);

/**
 * Follows one change in the form. What it switches off, a module or an override, is added to `unused` under its path,
 * and what it switches on again gets those values back.
 */
export function keepUnused(before: Values, after: Values, earlier: Values = {}): { written: Values; unused: Values } {
  const unused = { ...earlier };

  function follow(old: unknown, now: unknown, path: string): unknown {
    if (moduleOf(old) !== moduleOf(now)) {
      if (moduleOf(old)) unused[`${path}:${moduleOf(old)}`] = old;
      return unused[`${path}:${moduleOf(now)}`] ?? now;
    }
    // In a list that has grown or shrunk, an index no longer names the same item.
    if (Array.isArray(old) && Array.isArray(now) && old.length === now.length)
      return now.map((item, index) => follow(old[index], item, `${path}.${index}`));
    if (!isValues(old) || !isValues(now)) return now;
    for (const name of Object.keys(old)) if (!(name in now)) follow(old[name], undefined, `${path}.${name}`);
    return Object.fromEntries(
      Object.entries(now).map(([name, part]) => [name, follow(old[name], part, `${path}.${name}`)]),
    );
  }

  for (const name of Object.keys(before)) if (!(name in after)) unused[name] = before[name];
  const entries = Object.entries(after).map(([name, now]) => {
    if (name in before) return [name, follow(before[name], now, name)];
    return [name, name in unused ? unused[name] : now];
  });
  return { written: Object.fromEntries(entries), unused };
}
