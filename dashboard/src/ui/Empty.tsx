import { EmptyState, Group, Paper } from '@mantine/core';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  /** What to do next. */
  children: ReactNode;
  action?: ReactNode;
}

export function Empty({ title, children, action }: Props): ReactNode {
  return (
    <Paper p="xl">
      <EmptyState size="sm" title={title} description={children}>
        {action && <Group justify="center">{action}</Group>}
      </EmptyState>
    </Paper>
  );
}

export function Missing({ thing }: { thing: string }): ReactNode {
  return (
    <Empty title={`There is no such ${thing}`}>
      Check the link. It may also have been removed, or be out of reach of this key.
    </Empty>
  );
}
