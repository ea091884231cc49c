import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { graphql, type Named, type ResultOf } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { timeAgo } from '../ui/TimeInput.tsx';

const REFRESH_MS = 5000;

const ReadStats = graphql(`
  query Stats($filter: StatsFilter) {
    stats(filter: $filter) {
      attempts
      delivered
      failedAttempts
      stillFailed
      latencyP50Ms
      latencyP95Ms
      oldestDueAt
      stepSeconds
      series {
        at
        delivered
        failedAttempts
        latencyP50Ms
        latencyP95Ms
      }
    }
  }
`);

export type Stats = ResultOf<typeof ReadStats>['stats'];
export type StatsScope = Pick<Named<'StatsFilter'>, 'tenantId' | 'webhookId'>;

/** The range moves along with each read. */
export function useStats(scope: StatsScope, span: string): UseQueryResult<Stats> {
  return useQuery({
    queryKey: ['stats', scope, span],
    queryFn: async () => (await request(ReadStats, { filter: { ...scope, since: timeAgo(span) } })).stats,
    refetchInterval: REFRESH_MS,
    placeholderData: keepPreviousData,
  });
}
