import { useDocumentVisibility } from '@mantine/hooks';
import type { UseQueryResult } from '@tanstack/react-query';
import { print } from 'graphql';
import { createClient } from 'graphql-ws';
import { useEffect } from 'react';
import { watchLink } from '../portal/link.ts';
import { graphql, type Named, type Operation } from './graphql.ts';
import { currentToken, serverUrl } from './session.ts';

/** The server does not say when a subscription has begun, so the read that follows one waits this long. */
const START_MS = 300;
const BETWEEN_READS_MS = 1200;

const socket = createClient({
  url: serverUrl('graphql').replace(/^http/, 'ws'),
  connectionParams: () => ({ authorization: `Bearer ${currentToken()}` }),
  lazyCloseTimeout: 10_000,
  retryAttempts: 0,
});
// A socket keeps the token that it opened with.
watchLink(() => socket.terminate());

/** A subscription with its variables, as JSON, so that two equal ones are the same value. */
export type Changes = string;

function changesOf<Variables>(subscription: Operation<unknown, Variables>, variables: NoInfer<Variables>): Changes {
  return JSON.stringify({ query: print(subscription), variables });
}

const DeliveryUpdated = graphql(`
  subscription DeliveryUpdated($filter: DeliveryFilter) {
    deliveryUpdated(filter: $filter) {
      id
    }
  }
`);

const WebhookUpdated = graphql(`
  subscription WebhookUpdated($id: ID) {
    webhookUpdated(id: $id) {
      id
    }
  }
`);

const RecoveryUpdated = graphql(`
  subscription RecoveryUpdated($webhookId: ID) {
    recoveryUpdated(webhookId: $webhookId) {
      id
    }
  }
`);

/** Of any status, since a delivery that leaves a status changes the list of that status too. */
export const deliveryChanges = (filter: Named<'DeliveryFilter'>): Changes =>
  changesOf(DeliveryUpdated, { filter: { ...filter, status: undefined, responseStatus: undefined } });
export const webhookChanges = (id?: string): Changes => changesOf(WebhookUpdated, { id });
export const recoveryChanges = (webhookId: string): Changes => changesOf(RecoveryUpdated, { webhookId });

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Resolves at the first update, or when the subscription fails, since it may then have missed one. */
function nextChange(changes: Changes, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const unsubscribe = socket.subscribe(JSON.parse(changes), { next: end, error: end, complete: end });
    signal.addEventListener('abort', end);
    function end(): void {
      signal.removeEventListener('abort', end);
      unsubscribe();
      resolve();
    }
  });
}

/** Each subscription is used for one update only, so that the cost is the same at ten changes a second or 10,000. */
async function follow(changes: Changes, read: () => Promise<unknown>, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const changed = nextChange(changes, signal);
    await sleep(START_MS);
    if (!signal.aborted) await read();
    await Promise.all([changed, sleep(BETWEEN_READS_MS)]);
  }
}

/** Reads the query again after each of the changes, while the tab is visible. */
export function useLive({ refetch }: Pick<UseQueryResult, 'refetch'>, changes: Changes | false | undefined): void {
  const isVisible = useDocumentVisibility() === 'visible';
  useEffect(() => {
    if (!changes || !isVisible) return;
    const stop = new AbortController();
    void follow(changes, refetch, stop.signal);
    return () => stop.abort();
  }, [changes, isVisible, refetch]);
}
