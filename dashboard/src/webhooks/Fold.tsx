import { Stack, Text } from '@mantine/core';
import { Children, type ReactNode } from 'react';

/** A part that starts folded. Nothing, if it has no content. */
export function Fold({ title, children }: { title: string; children: ReactNode }): ReactNode {
  if (Children.toArray(children).length === 0) return null;
  return (
    <details>
      <Text component="summary" fw={500} size="sm">
        {title}
      </Text>
      <Stack gap="sm" mt="sm">
        {children}
      </Stack>
    </details>
  );
}
