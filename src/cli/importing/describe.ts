import { groupBy } from '../../base/collections.ts';
import { count, oneLine } from '../shared/output.ts';
import { differences, type Change, type FieldChange } from './changes.ts';
import type { Plan } from './plan.ts';

const SIGNS = { create: '+', update: '~', delete: '-' };
const PAST = { create: 'created', update: 'updated', delete: 'deleted' };
const MAX_VALUE_CHARS = 200;

const isRecord = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function describeValue(value: unknown): string {
  const json = JSON.stringify(value);
  return json.length > MAX_VALUE_CHARS ? `${json.slice(0, MAX_VALUE_CHARS)}…` : json;
}

/** A line for each part that differs, however deep in a schema or policy it is. */
function describeField({ name, from, to }: FieldChange): string[] {
  const parts = isRecord(from) && isRecord(to) ? differences(from, to) : [];
  if (parts.length > 0) return parts.flatMap((part) => describeField({ ...part, name: `${name}.${part.name}` }));
  if (to === undefined) return [`    ${name}: (not shown)`];
  return [`    ${oneLine(name)}: ${from === undefined ? '' : `${describeValue(from)} -> `}${describeValue(to)}`];
}

export function describeChanges(changes: Change[], most = Infinity): string {
  const lines = changes
    .slice(0, most)
    .flatMap(({ action, kind, name, fields }) => [
      `${SIGNS[action]} ${kind} ${oneLine(name)}`,
      ...fields.flatMap(describeField),
    ]);
  if (changes.length > most) lines.push(`… and ${count(changes.length - most, 'more change')}, which --dry-run lists.`);
  return lines.join('\n');
}

/** Such as `2 webhooks to create, 1 policy to update, 7 unchanged.` */
export function summarize({ changes, unchanged }: Plan, isApplied: boolean): string {
  const parts = [...groupBy(changes, ({ action, kind }) => `${action} ${kind}`).values()].map((group) => {
    const { action, kind } = group[0]!;
    const things = count(group.length, kind, kind === 'policy' ? 'policies' : undefined);
    return `${things} ${isApplied ? PAST[action] : `to ${action}`}`;
  });
  return `${parts.join(', ') || 'Nothing to change'}, ${unchanged.toLocaleString('en')} unchanged.`;
}
