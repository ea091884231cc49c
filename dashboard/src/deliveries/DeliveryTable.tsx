import type { ReactNode } from 'react';
import { useAccess } from '../api/access.ts';
import { graphql, type Named } from '../api/graphql.ts';
import { deliveryChanges } from '../api/live.ts';
import { PageEnd, useList } from '../api/paging.ts';
import { RECHECK_MS } from '../api/reading.ts';
import { formatLatency, NONE, withoutScheme } from '../text/format.ts';
import { PagedTable, type Column } from '../ui/DataTable.tsx';
import { tenantColumn } from '../ui/links.tsx';
import { HttpStatus, Status } from '../ui/Status.tsx';
import { Time } from '../ui/Time.tsx';

const ListDeliveries = graphql(
  `
    query Deliveries($filter: DeliveryFilter, $after: String) {
      page: deliveries(filter: $filter, after: $after) {
        nodes {
          id
          tenantId
          eventId
          eventType
          status
          attemptCount
          responseStatus
          createdAt
          lastAttempt {
            latencyMs
          }
          webhook {
            url
          }
        }
        pageInfo {
          ...PageEnd
        }
      }
    }
  `,
  [PageEnd],
);

const webhookColumn: Column<{ webhook: { url: string } }> = {
  title: 'Webhook',
  cell: ({ webhook }) => withoutScheme(webhook.url),
};

interface Props {
  filter: Named<'DeliveryFilter'>;
  isLive?: boolean;
  empty: ReactNode;
}

export function DeliveryTable({ filter, isLive = true, empty }: Props): ReactNode {
  const { seesAllTenants } = useAccess();
  const isMixed = !filter.webhookId && !filter.eventId;
  return (
    <PagedTable
      list={useList(
        ListDeliveries,
        { filter },
        { everyMs: isLive && RECHECK_MS, follows: isLive && deliveryChanges(filter) },
      )}
      hrefOf={({ id }) => `/deliveries/${id}`}
      empty={empty}
      columns={[
        filter.eventId ? webhookColumn : { title: 'Event type', cell: ({ eventType }) => eventType },
        { title: 'Status', width: 108, cell: ({ status }) => <Status of={status} /> },
        {
          title: 'HTTP',
          width: 72,
          from: 'sm',
          folds: true,
          cell: ({ responseStatus }) => <HttpStatus code={responseStatus} />,
        },
        {
          title: 'Latency',
          width: 84,
          from: 'sm',
          folds: true,
          cell: ({ responseStatus, lastAttempt }) =>
            responseStatus === null ? NONE : formatLatency(lastAttempt?.latencyMs ?? null),
        },
        { title: 'Attempts', width: 88, from: 'md', cell: ({ attemptCount }) => attemptCount },
        isMixed && { ...webhookColumn, from: 'md', folds: true },
        seesAllTenants && isMixed && { ...tenantColumn, width: 100, from: 'lg' },
        !filter.eventId &&
          !isMixed && { title: 'Event id', width: 200, from: 'lg', cell: ({ eventId }) => <code>{eventId}</code> },
        { title: 'Queued', width: 144, from: 'sm', folds: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
      ]}
    />
  );
}
