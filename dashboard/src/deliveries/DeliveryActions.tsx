import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { graphql } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { ChangeButton } from '../ui/ChangeButton.tsx';
import { confirm } from '../ui/dialogs.tsx';
import type { Delivery } from './delivery.ts';

const Retry = graphql(`
  mutation Retry($id: ID!) {
    retry(deliveryId: $id) {
      id
    }
  }
`);

const AttemptNow = graphql(`
  mutation AttemptNow($id: ID!) {
    attemptNow(deliveryId: $id) {
      id
    }
  }
`);

const Cancel = graphql(`
  mutation CancelDelivery($id: ID!) {
    cancelDelivery(deliveryId: $id) {
      id
    }
  }
`);

const Replay = graphql(`
  mutation Replay($id: ID!) {
    replay(deliveryId: $id) {
      id
    }
  }
`);

export function DeliveryActions({
  delivery: { id, status, waitingFor, finishedAt, webhook },
}: {
  delivery: Delivery;
}): ReactNode {
  const [, navigate] = useLocation();
  const enabling = webhook.status === 'DISABLED' ? ' The webhook has been enabled.' : '';
  const cancel = (): Promise<string> => request(Cancel, { id }).then(() => 'Delivery cancelled');
  async function replay(): Promise<string> {
    navigate(`/deliveries/${(await request(Replay, { id })).replay.id}`);
    return `Sent again as a new delivery.${enabling}`;
  }
  return (
    <>
      {!finishedAt && (
        <Button onClick={() => confirm('Cancel delivery', 'It ends as failed. You can retry it later.', cancel)}>
          Cancel delivery
        </Button>
      )}
      <ChangeButton change={replay}>Replay</ChangeButton>
      {waitingFor === 'BACKOFF' && (
        <ChangeButton
          variant="filled"
          change={() => request(AttemptNow, { id }).then(() => 'The next attempt is on its way.')}
        >
          Retry now
        </ChangeButton>
      )}
      {status === 'FAILED' && (
        <ChangeButton
          variant="filled"
          change={() => request(Retry, { id }).then(() => `Retrying from attempt 1.${enabling}`)}
        >
          Retry
        </ChangeButton>
      )}
    </>
  );
}
