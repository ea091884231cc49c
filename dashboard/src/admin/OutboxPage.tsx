import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { PageEnd, useList } from '../api/paging.ts';
import { request } from '../api/request.ts';
import { countOf } from '../text/format.ts';
import { ChangeButton } from '../ui/ChangeButton.tsx';
import { PagedTable } from '../ui/DataTable.tsx';
import { confirm, openDialog } from '../ui/dialogs.tsx';
import { Empty } from '../ui/Empty.tsx';
import { FilterBar, TenantFilter, TextFilter, UnlessFiltered, useFilters } from '../ui/filters.tsx';
import { tenantColumn } from '../ui/links.tsx';
import { Page } from '../ui/Page.tsx';
import { Time } from '../ui/Time.tsx';
import { RefusedEvent } from './RefusedEvent.tsx';

const ListRefused = graphql(
  `
    query RefusedEvents($filter: RefusedEventFilter, $after: String) {
      page: refusedEvents(filter: $filter, after: $after) {
        nodes {
          id
          tenantId
          type
          reason
          refusedAt
        }
        pageInfo {
          ...PageEnd
        }
      }
    }
  `,
  [PageEnd],
);

const RequeueAll = graphql(`
  mutation RequeueRefusedEvents($filter: RefusedEventFilter!) {
    count: requeueRefusedEvents(filter: $filter)
  }
`);

const DiscardAll = graphql(`
  mutation DiscardRefusedEvents($filter: RefusedEventFilter!) {
    count: discardRefusedEvents(filter: $filter)
  }
`);

export function OutboxPage(): ReactNode {
  const { tenantId, type } = useFilters().values;
  const filter = { tenantId, type };
  const list = useList(ListRefused, { filter });
  const requeue = async (): Promise<string> =>
    `Requeued ${countOf((await request(RequeueAll, { filter })).count, 'event')}`;
  const discard = async (): Promise<string> =>
    `Discarded ${countOf((await request(DiscardAll, { filter })).count, 'event')}`;
  return (
    <Page
      title="Outbox"
      about="Events that your app wrote to an outbox, and that were refused. Each stays until you requeue or discard it."
      actions={
        list.query.data?.page.nodes[0] && (
          <>
            <Button
              onClick={() =>
                confirm('Discard all', 'Every event that matches the filters is deleted for good.', discard)
              }
            >
              Discard all
            </Button>
            <ChangeButton change={requeue}>Requeue all</ChangeButton>
          </>
        )
      }
    >
      <FilterBar>
        <TextFilter name="type" label="Event type" />
        <TenantFilter />
      </FilterBar>
      <PagedTable
        list={list}
        columns={[
          { title: 'Type', cell: (event) => event.type },
          { title: 'Reason', width: 420, from: 'lg', wraps: true, cell: ({ reason }) => reason },
          tenantColumn,
          { title: 'Refused', width: 144, from: 'sm', cell: ({ refusedAt }) => <Time at={refusedAt} /> },
          {
            title: 'Details',
            width: 80,
            cell: ({ id }) => (
              <Button size="compact-xs" onClick={() => openDialog(`Refused event ${id}`, <RefusedEvent id={id} />)}>
                Open
              </Button>
            ),
          },
        ]}
        empty={
          <UnlessFiltered>
            <Empty title="Nothing has been refused">
              To publish inside your own transactions, call <code>hookwright.publish</code> in SQL. A row that cannot be
              published waits here.
            </Empty>
          </UnlessFiltered>
        }
      />
    </Page>
  );
}
