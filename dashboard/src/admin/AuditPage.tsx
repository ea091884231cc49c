import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { PageEnd, useList } from '../api/paging.ts';
import { useRead } from '../api/reading.ts';
import { PagedTable } from '../ui/DataTable.tsx';
import { Empty } from '../ui/Empty.tsx';
import { ChoiceFilter, FilterBar, TenantFilter, TextFilter, UnlessFiltered, useFilters } from '../ui/filters.tsx';
import { hrefOfId, tenantColumn, To } from '../ui/links.tsx';
import { Page } from '../ui/Page.tsx';
import { Time } from '../ui/Time.tsx';
import { TimeFilter, timeRangeOf } from '../ui/TimeFilter.tsx';

const ListAudit = graphql(
  `
    query Audit($filter: AuditFilter, $after: String) {
      page: auditLog(filter: $filter, after: $after) {
        nodes {
          id
          action
          subjectId
          tenantId
          keyId
          keyName
          details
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

const ListActions = graphql(`
  query AuditActions {
    auditActions
  }
`);

export function AuditPage(): ReactNode {
  const { values } = useFilters();
  const { tenantId, subjectId, action, person, keyId } = values;
  const actions = useRead(ListActions, {}).data?.auditActions ?? [];
  return (
    <Page title="Audit log">
      <FilterBar>
        <ChoiceFilter name="action" label="Action" choices={actions} />
        <TextFilter name="subjectId" label="Subject" />
        <TextFilter name="person" label="Person" />
        <TextFilter name="keyId" label="Key id" />
        <TenantFilter />
        <TimeFilter />
      </FilterBar>
      <PagedTable
        list={useList(ListAudit, { filter: { tenantId, subjectId, action, person, keyId, ...timeRangeOf(values) } })}
        columns={[
          {
            title: 'Action',
            wraps: true,
            cell: (entry) => (
              <>
                <Text span inherit fw={500}>
                  {entry.action}
                </Text>{' '}
                {entry.subjectId && (
                  <To href={hrefOfId(entry.subjectId)}>
                    <code>{entry.subjectId}</code>
                  </To>
                )}
                <Text c="dimmed" size="xs" ff="monospace">
                  {entry.details !== '{}' && entry.details}
                </Text>
              </>
            ),
          },
          tenantColumn,
          {
            title: 'By',
            width: 210,
            from: 'sm',
            folds: true,
            cell: ({ keyId, keyName }) => <span title={keyId}>{keyName}</span>,
          },
          { title: 'Time', width: 144, from: 'sm', folds: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
        ]}
        empty={
          <UnlessFiltered>
            <Empty title="Nothing has been changed yet">
              Every change, test request and revealed secret is recorded here, with the key that did it.
            </Empty>
          </UnlessFiltered>
        }
      />
    </Page>
  );
}
