import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useAccess } from '../api/access.ts';
import { graphql } from '../api/graphql.ts';
import { useRead } from '../api/reading.ts';
import { DeliveryTable } from '../deliveries/DeliveryTable.tsx';
import { useNarrowing } from '../portal/narrowing.ts';
import { Id } from '../ui/Copy.tsx';
import { Missing } from '../ui/Empty.tsx';
import { Facts } from '../ui/Facts.tsx';
import { TenantLink } from '../ui/links.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Page, Section } from '../ui/Page.tsx';
import { TextBlock } from '../ui/TextBlock.tsx';
import { Time } from '../ui/Time.tsx';
import { WhyNot } from './WhyNot.tsx';

const ReadEvent = graphql(`
  query Event($id: ID!) {
    event(id: $id) {
      tenantId
      type
      payload
      idempotencyKey
      orderingKey
      messageId
      channels
      createdAt
    }
  }
`);

export function EventPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const { seesAllTenants } = useAccess();
  const { shows } = useNarrowing();
  return (
    <Loaded query={useRead(ReadEvent, { id })}>
      {({ event }) =>
        !event ? (
          <Missing thing="event" />
        ) : (
          <Page title={event.type} parent={{ title: 'Events', href: '/events' }}>
            <Facts
              of={{
                Id: <Id id={id} />,
                Tenant: seesAllTenants && <TenantLink id={event.tenantId} />,
                Published: <Time at={event.createdAt} />,
                'Message id': event.messageId,
                Channels: event.channels.join(', '),
                'Idempotency key': event.idempotencyKey,
                'Ordering key': event.orderingKey,
              }}
            />
            <TextBlock label="Payload" text={event.payload} />
            {shows('DELIVERIES') && (
              <>
                <Section title="Deliveries">
                  <DeliveryTable
                    filter={{ eventId: id }}
                    empty={<Text c="dimmed">It was queued for no webhook.</Text>}
                  />
                </Section>
                <WhyNot eventId={id} tenantId={event.tenantId} />
              </>
            )}
          </Page>
        )
      }
    </Loaded>
  );
}
