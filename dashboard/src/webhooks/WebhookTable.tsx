import type { ReactNode } from 'react';
import { useAccess } from '../api/access.ts';
import { graphql, type Named } from '../api/graphql.ts';
import { webhookChanges } from '../api/live.ts';
import { PageEnd, useList } from '../api/paging.ts';
import { NONE, withoutScheme } from '../text/format.ts';
import { PagedTable } from '../ui/DataTable.tsx';
import { tenantColumn } from '../ui/links.tsx';
import { Status } from '../ui/Status.tsx';
import { Time } from '../ui/Time.tsx';
import { eventsInWords, shownStatus } from './webhook.ts';

const ListWebhooks = graphql(
  `
    query Webhooks($filter: WebhookFilter, $after: String) {
      page: webhooks(filter: $filter, after: $after) {
        nodes {
          id
          tenantId
          url
          uid
          description
          status
          subscribedEvents
          failingSince
          serviceFault
        }
        pageInfo {
          ...PageEnd
        }
      }
    }
  `,
  [PageEnd],
);

export function WebhookTable({ filter, empty }: { filter: Named<'WebhookFilter'>; empty: ReactNode }): ReactNode {
  const { seesAllTenants } = useAccess();
  return (
    <PagedTable
      list={useList(ListWebhooks, { filter }, { follows: webhookChanges() })}
      hrefOf={({ id }) => `/webhooks/${id}`}
      empty={empty}
      columns={[
        { title: 'URL', cell: ({ url }) => withoutScheme(url) },
        { title: 'Status', width: 120, cell: (webhook) => <Status of={shownStatus(webhook)} /> },
        seesAllTenants && !filter.tenantId && tenantColumn,
        {
          title: 'Description',
          width: 190,
          from: 'lg',
          folds: true,
          cell: ({ description, uid }) => description || uid || NONE,
        },
        { title: 'Events', width: 170, from: 'md', cell: ({ subscribedEvents }) => eventsInWords(subscribedEvents) },
        {
          title: 'Failing since',
          width: 150,
          from: 'sm',
          folds: true,
          cell: ({ failingSince }) => (failingSince ? <Time at={failingSince} /> : NONE),
        },
      ]}
    />
  );
}
