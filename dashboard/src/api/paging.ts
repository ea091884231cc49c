import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { graphql, type Operation } from './graphql.ts';
import { SLOW_MS, useRead } from './reading.ts';

export const PageEnd = graphql(`
  fragment PageEnd on PageInfo {
    hasNextPage
    endCursor
  }
`);

/** The operation of a list gives its connection the alias `page`. */
interface Listed<Row> {
  page: { nodes: Row[]; pageInfo: { hasNextPage: boolean; endCursor: string | null } };
}

export interface List<Row> {
  query: UseQueryResult<Listed<Row>>;
  next?: () => void;
  previous?: () => void;
}

/** One page at a time. Only the first is kept current, so that rows hold still for someone who looks further back. */
export function useList<Row, Variables extends { after?: string | null }>(
  operation: Operation<Listed<Row>, Variables>,
  variables: NoInfer<Variables>,
  everyMs: number | false = SLOW_MS,
): List<Row> {
  const name = JSON.stringify(variables);
  const [place, setPlace] = useState({ name, cursors: [] as string[] });
  const cursors = place.name === name ? place.cursors : [];
  const after = cursors.at(-1);
  const query = useRead(operation, { ...variables, after }, { everyMs: !after && everyMs, keepsLast: true });
  const end = query.isPlaceholderData ? undefined : query.data?.page.pageInfo;
  return {
    query,
    next: end?.hasNextPage ? () => setPlace({ name, cursors: [...cursors, end.endCursor!] }) : undefined,
    previous: after ? () => setPlace({ name, cursors: cursors.slice(0, -1) }) : undefined,
  };
}
