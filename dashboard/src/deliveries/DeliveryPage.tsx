import { Alert } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useAccess, useIsLocked } from '../api/access.ts';
import { deliveryChanges, useLive } from '../api/live.ts';
import { SLOW_MS, useRead } from '../api/reading.ts';
import { useNarrowing } from '../portal/narrowing.ts';
import { withoutScheme } from '../text/format.ts';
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
import { Wait } from './Wait.tsx';

function DeliveryView({ delivery }: { delivery: Delivery }): ReactNode {
  const { canWrite, seesAllTenants } = useAccess();
  const { allows } = useNarrowing();
  const { webhook, eventId } = delivery;
  const isLocked = useIsLocked(webhook);
  return (
    <Page
      title={delivery.eventType}
      parent={{ title: 'Deliveries', href: '/deliveries' }}
      badge={<Status of={delivery.status} />}
      actions={canWrite && allows('RESEND') && webhook.status !== 'DELETED' && <DeliveryActions delivery={delivery} />}
    >
      {!delivery.finishedAt && <Wait delivery={delivery} />}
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
          'Message id': delivery.event.messageId,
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
  const query = useRead(ReadDelivery, { id }, { everyMs: SLOW_MS });
  const found = query.data?.delivery;
  useLive(query, found ? deliveryChanges({ eventId: found.eventId, webhookId: found.webhook.id }) : false);
  return (
    <Loaded query={query}>
      {({ delivery }) => (delivery ? <DeliveryView delivery={delivery} /> : <Missing thing="delivery" />)}
    </Loaded>
  );
}
