import { Button, Text, type ButtonProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useIsLocked } from '../api/access.ts';
import type { Change } from '../api/changing.ts';
import { graphql } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { ChangeButton } from '../ui/ChangeButton.tsx';
import { confirm, openDialog } from '../ui/dialogs.tsx';
import { EnablingForm, isDisabledNow } from '../webhooks/enabling.tsx';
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

interface ResendProps extends ButtonProps {
  action: string;
  webhook: Delivery['webhook'];
  change: Change;
}

/** Sending again enables a disabled webhook, so for one of those it asks first. */
function ResendButton({ action, webhook, change, ...props }: ResendProps): ReactNode {
  async function resend(): ReturnType<Change> {
    if (!(await isDisabledNow(webhook.id))) return change();
    const form = (
      <EnablingForm webhookId={webhook.id} action={`Enable and ${action.toLowerCase()}`} onSubmit={change}>
        <Text>
          Nothing is sent to a disabled webhook. To try the receiver and leave it disabled, use its Send test.
        </Text>
      </EnablingForm>
    );
    openDialog(`${action} this delivery?`, form, 'md');
  }
  return (
    <ChangeButton {...props} disabled={useIsLocked(webhook)} change={resend}>
      {action}
    </ChangeButton>
  );
}

export function DeliveryActions({
  delivery: { id, status, waitingFor, finishedAt, webhook },
}: {
  delivery: Delivery;
}): ReactNode {
  const [, navigate] = useLocation();
  const retry = (): Promise<string> => request(Retry, { id }).then(() => 'Retrying from attempt 1.');
  const cancel = (): Promise<string> => request(Cancel, { id }).then(() => 'Delivery cancelled');
  async function replay(): Promise<string> {
    navigate(`/deliveries/${(await request(Replay, { id })).replay.id}`);
    return 'Sent again as a new delivery.';
  }
  return (
    <>
      {!finishedAt && (
        <Button onClick={() => confirm('Cancel delivery', 'It ends as failed. You can retry it later.', cancel)}>
          Cancel delivery
        </Button>
      )}
      <ResendButton action="Replay" webhook={webhook} change={replay} />
      {waitingFor === 'BACKOFF' && (
        <ChangeButton
          variant="filled"
          change={() => request(AttemptNow, { id }).then(() => 'The next attempt is due now.')}
        >
          Retry now
        </ChangeButton>
      )}
      {status === 'FAILED' && <ResendButton variant="filled" action="Retry" webhook={webhook} change={retry} />}
    </>
  );
}
