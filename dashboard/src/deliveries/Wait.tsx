import { Alert } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { deliveryChanges } from '../api/live.ts';
import { useRead } from '../api/reading.ts';
import type { Delivery } from './delivery.ts';
import { whyNotInWords } from './why-not.ts';

/** A pause, a probe or a fault changes no delivery, so no subscription tells of it. */
const REFRESH_MS = 5000;

const ReadWait = graphql(`
  query Wait($id: ID!) {
    delivery(id: $id) {
      whyWaiting {
        reason
        message
        at
      }
    }
  }
`);

/** Why an unfinished delivery is not being sent, and until when. */
export function Wait({ delivery: { id, eventId, webhook } }: { delivery: Delivery }): ReactNode {
  const follows = deliveryChanges({ eventId, webhookId: webhook.id });
  const { data, dataUpdatedAt } = useRead(ReadWait, { id }, { everyMs: REFRESH_MS, follows });
  const why = data?.delivery?.whyWaiting;
  return (
    why && (
      <Alert role="status" color={why.reason === 'SERVICE_FAULT' ? 'orange' : undefined}>
        {whyNotInWords(why, dataUpdatedAt)}
      </Alert>
    )
  );
}
