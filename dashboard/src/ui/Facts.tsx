import { Paper } from '@mantine/core';
import type { ReactNode } from 'react';

/** Labels and their values. One with no value is left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  const facts = Object.entries(of).filter(([, value]) => value || value === 0);
  return (
    <Paper component="dl" className="facts" p="md">
      {facts.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </Paper>
  );
}
