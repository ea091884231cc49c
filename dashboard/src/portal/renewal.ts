import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useEffect } from 'react';
import { graphql, type ResultOf } from '../api/graphql.ts';
import { ME_KEY, queryClient, SLOW_MS } from '../api/reading.ts';
import { hasCode, request } from '../api/request.ts';
import { onHostMessage, tellHost, useHasHost } from './host.ts';
import { keepLink, linkToken } from './link.ts';

const ReadLink = graphql(`
  query Link {
    me {
      id
      name
      scopes
      tenantId
    }
    portalAccess {
      hidden
      allowed
      secondsLeft
    }
  }
`);

export type Link = ResultOf<typeof ReadLink>;

/** A hidden tab may run its timers only once a minute. */
const RENEW_BEFORE_MS = 120_000;
const ASK_AGAIN_MS = 5000;

/** By this browser's clock. */
function endOf({ data, dataUpdatedAt }: UseQueryResult<Link>): number {
  return dataUpdatedAt + (data?.portalAccess?.secondsLeft ?? Infinity) * 1000;
}

/**
 * A link that the operator ended, unlike one that ran out, is not replaced. That goes for one that was erased with its
 * tenant too, which a new link would bring back. It is merely unknown to the server, as is one that ran out days ago.
 */
export function isRevoked(link: UseQueryResult<Link>): boolean {
  const { data, error, errorUpdatedAt } = link;
  if (!hasCode(error, 'UNAUTHENTICATED') || error!.message.includes('expired')) return false;
  return error!.message.includes('revoked') || (data !== undefined && errorUpdatedAt < endOf(link));
}

/** Changes the token under the page, so that what was typed stays. Another tenant's starts the page afresh. */
async function adopt(token: string): Promise<void> {
  const fresh = await request(ReadLink, {}, token);
  const before = queryClient.getQueryData<Link>(ME_KEY);
  keepLink(token);
  if (before && before.me.tenantId !== fresh.me.tenantId) return location.reload();
  await queryClient.cancelQueries({ queryKey: ME_KEY });
  queryClient.setQueryData(ME_KEY, fresh);
  await queryClient.invalidateQueries({ predicate: ({ state }) => state.status === 'error' });
}

/** The link that the page was opened with, or the one that the host has given since. */
export function useLink(): UseQueryResult<Link> {
  const hasHost = useHasHost();
  const query = useQuery({
    queryKey: ME_KEY,
    queryFn: () => request(ReadLink, {}),
    enabled: linkToken() !== null,
    refetchInterval: ({ state }) => hasCode(state.error, 'UNAVAILABLE') && SLOW_MS,
  });
  const { dataUpdatedAt, error } = query;
  const leftMs = endOf(query) - dataUpdatedAt;
  const renewAt = hasCode(error, 'UNAUTHENTICATED')
    ? 0
    : dataUpdatedAt + Math.max(leftMs / 2, leftMs - RENEW_BEFORE_MS, 1000);
  const isRenewed = hasHost && renewAt < Infinity && !isRevoked(query);

  useEffect(() => {
    if (!isRenewed) return;
    let timer = setTimeout(
      function ask() {
        tellHost({ type: 'hookwright:token-needed' });
        timer = setTimeout(ask, ASK_AGAIN_MS);
      },
      Math.max(0, renewAt - Date.now()),
    );
    return () => clearTimeout(timer);
  }, [isRenewed, renewAt]);

  useEffect(
    () =>
      onHostMessage((message) => {
        // A token that fails is left unused, and the next is asked for.
        if (message.type === 'hookwright:token') adopt(message.token).catch(console.warn);
      }),
    [],
  );
  return query;
}
