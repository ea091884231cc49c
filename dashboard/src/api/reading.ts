import { keepPreviousData, QueryCache, QueryClient, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { print } from 'graphql';
import type { Operation } from './graphql.ts';
import { hasCode, request } from './request.ts';

/** Live pages read again, rather than subscribe: the cost is then the same at ten deliveries a day or 10,000 a second. */
export const LIVE_MS = 2000;
export const SLOW_MS = 10_000;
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
  isEnabled?: boolean;
  /** Shows the last answer until the one for new variables has come. */
  keepsLast?: boolean;
}

export function useRead<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  { everyMs, isEnabled, keepsLast }: ReadOptions = {},
): UseQueryResult<Data> {
  return useQuery<Data>({
    queryKey: [print(operation), variables],
    queryFn: () => request(operation, variables),
    refetchInterval: everyMs,
    enabled: isEnabled,
    placeholderData: keepsLast ? keepPreviousData : undefined,
  });
}
