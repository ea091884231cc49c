import { keepPreviousData, QueryCache, QueryClient, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { print } from 'graphql';
import type { Operation } from './graphql.ts';
import { useLive, type Changes } from './live.ts';
import { hasCode, request } from './request.ts';

/** How often to read what no subscription tells of. */
export const SLOW_MS = 10_000;
/** How often to read what is followed, in case a connection died without a sign. */
export const RECHECK_MS = 30_000;
export const ME_KEY = ['me'];

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The server may be on this very machine, so the browser's idea of being offline says nothing.
    queries: { networkMode: 'always', retry: (count, error) => count < 2 && hasCode(error, 'UNAVAILABLE') },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
  queryCache: new QueryCache({
    onError(error, { queryKey }) {
      if (hasCode(error, 'UNAUTHENTICATED') && queryKey[0] !== ME_KEY[0]) {
        void queryClient.invalidateQueries({ queryKey: ME_KEY });
      }
    },
  }),
});

export interface ReadOptions {
  everyMs?: number | false;
  /** Reads again when one of these happens. */
  follows?: Changes | false;
  isEnabled?: boolean;
  /** Shows the last answer until the one for new variables has come. */
  keepsLast?: boolean;
}

export function useRead<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  { everyMs, follows, isEnabled, keepsLast }: ReadOptions = {},
): UseQueryResult<Data> {
  const query = useQuery<Data>({
    queryKey: [print(operation), variables],
    queryFn: () => request(operation, variables),
    refetchInterval: everyMs,
    enabled: isEnabled,
    placeholderData: keepsLast ? keepPreviousData : undefined,
  });
  useLive(query, follows);
  return query;
}
