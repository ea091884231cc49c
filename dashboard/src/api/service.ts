import { useQuery } from '@tanstack/react-query';
import { graphql } from './graphql.ts';
import { hasCode, request } from './request.ts';

const EVERY_MS = 5000;
const TIMEOUT_MS = 5000;

const ReadPaused = graphql(`
  query IsSendingPaused {
    isSendingPaused
  }
`);

interface ServiceState {
  isPaused: boolean;
  /** False for a server that is down, and for one that takes requests and does not answer them. */
  isAnswering: boolean;
  lastAnswerAt: string | null;
}

export function useServiceState(): ServiceState {
  const { data, error, dataUpdatedAt } = useQuery({
    queryKey: ['service'],
    queryFn: () => request(ReadPaused, {}, undefined, AbortSignal.timeout(TIMEOUT_MS)),
    refetchInterval: EVERY_MS,
    staleTime: EVERY_MS,
    retry: false,
  });
  return {
    isPaused: data?.isSendingPaused ?? false,
    isAnswering: !hasCode(error, 'UNAVAILABLE'),
    lastAnswerAt: data ? new Date(dataUpdatedAt).toISOString() : null,
  };
}
