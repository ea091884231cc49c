import { Skeleton, Stack } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Problem } from './Problem.tsx';

export function Waiting(): ReactNode {
  return (
    <Stack gap="sm" py="sm" aria-busy className="late">
      {[60, 90, 75].map((percent) => (
        <Skeleton key={percent} h={16} w={`${percent}%`} />
      ))}
    </Stack>
  );
}

interface Props<Data> {
  query: Pick<UseQueryResult<Data>, 'data' | 'error'>;
  children: (data: Data) => ReactNode;
}

/** What was read last stays on the screen, below the error of a later read. */
export function Loaded<Data>({ query, children }: Props<Data>): ReactNode {
  return (
    <>
      <Problem error={query.error} />
      {query.data === undefined ? !query.error && <Waiting /> : children(query.data)}
    </>
  );
}
