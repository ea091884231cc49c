import { Alert } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useAccess, useIsLocked } from '../api/access.ts';
import { LIVE_MS, useRead } from '../api/reading.ts';
import { formatSpan, formatTime, withoutScheme } from '../text/format.ts';
import { Id } from '../ui/Copy.tsx';
import { Missing } from '../ui/Empty.tsx';
import { Facts } from '../ui/Facts.tsx';
import { TenantLink, To } from '../ui/links.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Page } from '../ui/Page.tsx';
import { Status } from '../ui/Status.tsx';
import { Time } from '../ui/Time.tsx';
import { Attempts } from './Attempts.tsx';
import { ReadDelivery, type Delivery } from './delivery.ts';
import { DeliveryActions } from './DeliveryActions.tsx';

const WAITS = {
  ENABLE: 'Waiting for its webhook to be enabled.',
  CAPACITY: 'Being sent, or waiting for its turn.',
  SERVICE_FAULT: 'A fault of this service keeps it from being sent.',
  EARLIER_EVENT: 'Waiting for an earlier event with the same ordering key.',
};

function waitInWords({ waitingFor, nextAttemptAt }: Delivery, nowMs: number): string | null {
  if (waitingFor !== 'BACKOFF') return waitingFor && WAITS[waitingFor];
  return (
    nextAttemptAt &&
    `Next attempt in ${formatSpan(Date.parse(nextAttemptAt) - nowMs)}, on ${formatTime(nextAttemptAt)}.`
  );
}

function DeliveryView({ delivery, nowMs }: { delivery: Delivery; nowMs: number }): ReactNode {
  const { canWrite, seesAllTenants } = useAccess();
  const { webhook, eventId } = delivery;
  const isLocked = useIsLocked(webhook);
  const isFaulted = delivery.waitingFor === 'SERVICE_FAULT';
  const wait = waitInWords(delivery, nowMs);
  return (
    <Page
      title={delivery.eventType}
      parent={{ title: 'Deliveries', href: '/deliveries' }}
      badge={<Status of={delivery.status} />}
      actions={canWrite && webhook.status !== 'DELETED' && <DeliveryActions delivery={delivery} />}
    >
      {wait && (
        <Alert role="status" color={isFaulted ? 'orange' : undefined}>
          {wait} {isFaulted && webhook.serviceFault}
        </Alert>
      )}
      {isLocked && <Alert color="orange">The operator has disabled its webhook, and only they can send to it.</Alert>}
      <Facts
        of={{
          Id: <Id id={delivery.id} />,
          Webhook: <To href={`/webhooks/${webhook.id}`}>{withoutScheme(webhook.url)}</To>,
          Event: (
            <To href={`/events/${eventId}`}>
              <code>{eventId}</code>
            </To>
          ),
          Tenant: seesAllTenants && <TenantLink id={delivery.tenantId} />,
          Queued: <Time at={delivery.createdAt} />,
          Finished: delivery.finishedAt && <Time at={delivery.finishedAt} />,
        }}
      />
      <Attempts delivery={delivery} />
    </Page>
  );
}

export function DeliveryPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useRead(ReadDelivery, { id }, { everyMs: LIVE_MS });
  return (
    <Loaded query={query}>
      {({ delivery }) =>
        delivery ? <DeliveryView delivery={delivery} nowMs={query.dataUpdatedAt} /> : <Missing thing="delivery" />
      }
    </Loaded>
  );
}
