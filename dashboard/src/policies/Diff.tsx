import { Paper } from '@mantine/core';
import { diffLines } from 'diff';
import type { ReactNode } from 'react';
import { isValues, parsed } from './form/schema.ts';

/** One line for each option, whatever the order in which they were written. */
function linesOf(value: unknown, path = ''): string[] {
  const hasParts = isValues(value) || (Array.isArray(value) && value.some(isValues));
  if (!hasParts) return [`${path}: ${JSON.stringify(value)}\n`];
  return Object.entries(value).flatMap(([name, part]) => linesOf(part, path ? `${path}.${name}` : name));
}

function textOf(definition: string): string {
  return linesOf(parsed(definition) ?? {})
    .sort((one, other) => one.localeCompare(other, 'en', { numeric: true }))
    .join('');
}

export function isAlike(one: string, other: string): boolean {
  return textOf(one) === textOf(other);
}

/** Each line names its option, so the lines that are alike can be left out. */
export function Diff({ before, after }: { before: string; after: string }): ReactNode {
  const changes = diffLines(textOf(before), textOf(after)).filter(({ added, removed }) => added || removed);
  return (
    <Paper className="text-block" role="group" aria-label="Changes">
      <pre tabIndex={0}>
        {changes.length === 0 && 'No differences'}
        {changes.map(({ added, value }, index) => {
          const Tag = added ? 'ins' : 'del';
          return <Tag key={index}>{value.replace(/^(?=.)/gm, added ? '+ ' : '- ')}</Tag>;
        })}
      </pre>
    </Paper>
  );
}
