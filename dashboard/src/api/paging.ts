import type { UseQueryResult } from '@tanstack/react-query';
import { getOperationAST } from 'graphql';
import { useSearchParams } from 'wouter';
import { graphql, type Operation } from './graphql.ts';
import { SLOW_MS, useRead, type ReadOptions } from './reading.ts';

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

/** Holds the name of a list's operation, and then the cursor of each page that was turned. */
export const PAGE_PARAM = 'after';

/**
 * One page at a time. Only the first is kept current, so that rows hold still for someone who looks further back. The
 * page is kept in the URL, so that Back and a reload return to it.
 */
export function useList<Row, Variables extends { after?: string | null }>(
  operation: Operation<Listed<Row>, Variables>,
  variables: NoInfer<Variables>,
  { everyMs = SLOW_MS, follows }: Pick<ReadOptions, 'everyMs' | 'follows'> = {},
): List<Row> {
  const [params, setParams] = useSearchParams();
  const name = getOperationAST(operation)!.name!.value;
  const [pagedName, ...turned] = params.get(PAGE_PARAM)?.split(' ') ?? [];
  const cursors = pagedName === name ? turned : [];
  const after = cursors.at(-1);
  const query = useRead(operation, { ...variables, after }, { ...(!after && { everyMs, follows }), keepsLast: true });
  const end = query.isPlaceholderData ? undefined : query.data?.page.pageInfo;
  function turnTo(path: string[]): void {
    const next = new URLSearchParams(params);
    if (path.length > 0) next.set(PAGE_PARAM, [name, ...path].join(' '));
    else next.delete(PAGE_PARAM);
    setParams(next, { replace: true });
  }
  return {
    query,
    next: end?.hasNextPage ? () => turnTo([...cursors, end.endCursor!]) : undefined,
    previous: after ? () => turnTo(cursors.slice(0, -1)) : undefined,
  };
}
