import { Badge, Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useSettings } from '../admin/settings.ts';
import { useRead } from '../api/reading.ts';
import { DataTable } from '../ui/DataTable.tsx';
import { policyHref } from '../ui/links.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Page } from '../ui/Page.tsx';
import { ListPolicies, SOURCES } from './policy.ts';
import { scheduleInWords } from './schedule.ts';

export function PoliciesPage(): ReactNode {
  const defaultName = useSettings().data?.settings.defaultPolicy;
  return (
    <Page
      title="Policies"
      about="The rules for retrying, notifying, disabling and keeping."
      actions={
        <Button variant="filled" component={Link} href="/new-policy">
          New policy
        </Button>
      }
    >
      <Loaded query={useRead(ListPolicies, {})}>
        {({ policies }) => (
          <DataTable
            rows={policies}
            hrefOf={({ name }) => policyHref(name)}
            columns={[
              {
                title: 'Name',
                cell: ({ name, problems }) => (
                  <>
                    {name} {name === defaultName && <Badge>Default</Badge>}{' '}
                    {problems.length > 0 && <Badge color="red">Broken</Badge>}
                  </>
                ),
              },
              { title: 'Schedule', wraps: true, cell: ({ schedule }) => scheduleInWords(schedule) },
              { title: 'Source', width: 120, from: 'sm', cell: ({ source }) => SOURCES[source] },
              { title: 'Version', width: 90, from: 'sm', cell: ({ version }) => version },
              {
                title: 'Tenants may choose',
                width: 160,
                from: 'md',
                cell: ({ selectable }) => (selectable ? 'Yes' : 'No'),
              },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
