import { Button, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql, type Named } from '../api/graphql.ts';
import { PageEnd, useList } from '../api/paging.ts';
import { useRead } from '../api/reading.ts';
import { request } from '../api/request.ts';
import { countOf } from '../text/format.ts';
import { ChangeButton } from '../ui/ChangeButton.tsx';
import { PagedTable } from '../ui/DataTable.tsx';
import { DialogForm, openDialog } from '../ui/dialogs.tsx';
import { Empty } from '../ui/Empty.tsx';
import { FilterBar, TenantFilter, TextFilter, UnlessFiltered, useFilters } from '../ui/filters.tsx';
import { tenantColumn } from '../ui/links.tsx';
import { Loaded } from '../ui/Loaded.tsx';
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

const CountRefused = graphql(`
  query RefusedEventCount($filter: RefusedEventFilter!) {
    count: refusedEventCount(filter: $filter)
  }
`);

function Discard({ filter }: { filter: Named<'RefusedEventFilter'> }): ReactNode {
  const query = useRead(CountRefused, { filter });
  const discard = async (): Promise<string> =>
    `Discarded ${countOf((await request(DiscardAll, { filter })).count, 'event')}`;
  return (
    <DialogForm action="Discard all" onSubmit={discard} isDangerous isDisabled={query.isFetching || !query.data?.count}>
      <Loaded query={query}>
        {({ count }) => (
          <Text>
            This deletes {countOf(count, 'refused event')} for good: {filter.type ? `type ${filter.type}` : 'any type'},{' '}
            {filter.tenantId ? `tenant ${filter.tenantId}` : 'any tenant'}.
          </Text>
        )}
      </Loaded>
    </DialogForm>
  );
}

export function OutboxPage(): ReactNode {
  const { tenantId, type } = useFilters().values;
  const filter = { tenantId, type };
  const list = useList(ListRefused, { filter });
  const requeue = async (): Promise<string> =>
    `Requeued ${countOf((await request(RequeueAll, { filter })).count, 'event')}`;
  return (
    <Page
      title="Outbox"
      about="Events that your app wrote to an outbox, and that were refused. Each stays until you requeue or discard it."
      actions={
        list.query.data?.page.nodes[0] && (
          <>
            <Button onClick={() => openDialog('Discard all?', <Discard filter={filter} />, 'md')}>Discard all</Button>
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
          { title: 'Reason', width: 420, from: 'lg', folds: true, wraps: true, cell: ({ reason }) => reason },
          tenantColumn,
          { title: 'Refused', width: 144, from: 'sm', folds: true, cell: ({ refusedAt }) => <Time at={refusedAt} /> },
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
