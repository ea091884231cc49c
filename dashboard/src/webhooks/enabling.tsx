import { Alert } from '@mantine/core';
import type { ComponentProps, ReactNode } from 'react';
import { graphql, type ResultOf } from '../api/graphql.ts';
import { deliveryChanges, webhookChanges } from '../api/live.ts';
import { SLOW_MS, useRead } from '../api/reading.ts';
import { request } from '../api/request.ts';
import { countOf } from '../text/format.ts';
import { DialogForm } from '../ui/dialogs.tsx';
import { Problem } from '../ui/Problem.tsx';

const ReadHeld = graphql(`
  query Held($webhookId: ID!) {
    webhook(id: $webhookId) {
      status
    }
    held: unfinishedDeliveryCount(webhookId: $webhookId)
  }
`);

function releaseInWords({ held }: ResultOf<typeof ReadHeld>): string {
  if (held === 0) return 'It holds no deliveries. Enabling it lets new events through.';
  return `It holds ${countOf(held, 'delivery', 'deliveries')}, which enabling it releases.`;
}

/** Asks the server, since what is on the screen may be out of date. */
export async function isDisabledNow(webhookId: string): Promise<boolean> {
  return (await request(ReadHeld, { webhookId })).webhook?.status === 'DISABLED';
}

/** What enabling a disabled webhook would send. */
export function Release({ webhookId }: { webhookId: string }): ReactNode {
  const { data } = useRead(ReadHeld, { webhookId }, { everyMs: SLOW_MS, follows: deliveryChanges({ webhookId }) });
  return data && releaseInWords(data);
}

/** The form of an action that also enables the webhook. It cannot be submitted before it knows whether to warn. */
export function EnablingForm({
  webhookId,
  isDisabled,
  children,
  ...props
}: ComponentProps<typeof DialogForm> & { webhookId: string }): ReactNode {
  const { data, error, isFetchedAfterMount } = useRead(
    ReadHeld,
    { webhookId },
    { everyMs: SLOW_MS, follows: webhookChanges(webhookId) },
  );
  return (
    <DialogForm {...props} isDisabled={isDisabled || !data || !isFetchedAfterMount}>
      {children}
      <Problem error={error} />
      {data?.webhook?.status === 'DISABLED' && (
        <Alert color="orange" title="This enables the disabled webhook">
          {releaseInWords(data)}
        </Alert>
      )}
    </DialogForm>
  );
}
