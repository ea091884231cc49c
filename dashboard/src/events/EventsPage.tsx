import type { ReactNode } from 'react';
import { useAccess } from '../api/access.ts';
import { graphql } from '../api/graphql.ts';
import { deliveryChanges } from '../api/live.ts';
import { PageEnd, useList } from '../api/paging.ts';
import { NONE } from '../text/format.ts';
import { PagedTable } from '../ui/DataTable.tsx';
import { Empty } from '../ui/Empty.tsx';
import { FilterBar, TenantFilter, TextFilter, UnlessFiltered, useFilters } from '../ui/filters.tsx';
import { tenantColumn } from '../ui/links.tsx';
import { Page } from '../ui/Page.tsx';
import { Time } from '../ui/Time.tsx';
import { TimeFilter, timeRangeOf } from '../ui/TimeFilter.tsx';
import { PublishButton } from './PublishDialog.tsx';

const ListEvents = graphql(
  `
    query Events($filter: EventFilter, $after: String) {
      page: events(filter: $filter, after: $after) {
        nodes {
          id
          tenantId
          type
          idempotencyKey
          messageId
          channels
          createdAt
        }
        pageInfo {
          ...PageEnd
        }
      }
    }
  `,
  [PageEnd],
);

export function EventsPage(): ReactNode {
  const { seesAllTenants, canPublish } = useAccess();
  const { values } = useFilters();
  const { tenantId, type, idempotencyKey, messageId, channel } = values;
  const filter = { tenantId, type, idempotencyKey, messageId, channel, ...timeRangeOf(values) };
  // An event that makes no delivery is found by the list's slow polling.
  const list = useList(ListEvents, { filter }, { follows: deliveryChanges({ tenantId }) });
  const events = list.query.data?.page.nodes ?? [];
  return (
    <Page title="Events" actions={<PublishButton tenantId={tenantId} />}>
      <FilterBar>
        <TextFilter name="type" label="Event type" />
        <TextFilter name="idempotencyKey" label="Idempotency key" />
        <TextFilter name="messageId" label="Message id" width={130} />
        <TextFilter name="channel" label="Channel" width={120} />
        <TenantFilter />
        <TimeFilter />
      </FilterBar>
      <PagedTable
        list={list}
        hrefOf={({ id }) => `/events/${id}`}
        columns={[
          { title: 'Type', cell: (event) => event.type },
          { title: 'Id', width: 210, from: 'sm', cell: ({ id }) => <code>{id}</code> },
          seesAllTenants && tenantColumn,
          events.some((event) => event.idempotencyKey) && {
            title: 'Idempotency key',
            from: 'md',
            cell: (event) => event.idempotencyKey ?? NONE,
          },
          events.some((event) => event.messageId) && {
            title: 'Message id',
            from: 'md',
            folds: true,
            cell: (event) => event.messageId ?? NONE,
          },
          events.some((event) => event.channels[0]) && {
            title: 'Channels',
            from: 'md',
            folds: true,
            cell: (event) => event.channels.join(', ') || NONE,
          },
          { title: 'Published', width: 144, cell: ({ createdAt }) => <Time at={createdAt} /> },
        ]}
        empty={
          <UnlessFiltered>
            <Empty title="No events yet">
              {canPublish
                ? 'Publish one from here, or call the publish mutation from your app.'
                : 'Each one appears here as it happens.'}
            </Empty>
          </UnlessFiltered>
        }
      />
    </Page>
  );
}
