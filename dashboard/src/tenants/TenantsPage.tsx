import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { useList } from '../api/paging.ts';
import { NONE } from '../text/format.ts';
import { PagedTable } from '../ui/DataTable.tsx';
import { openDialog } from '../ui/dialogs.tsx';
import { Empty } from '../ui/Empty.tsx';
import { FilterBar, TextFilter, useFilters } from '../ui/filters.tsx';
import { tenantHref } from '../ui/links.tsx';
import { Page } from '../ui/Page.tsx';
import { Status } from '../ui/Status.tsx';
import { Time } from '../ui/Time.tsx';
import { EditTenant } from './EditTenant.tsx';
import { ListTenants } from './tenant.ts';

export function TenantsPage(): ReactNode {
  const { search } = useFilters().values;
  return (
    <Page
      title="Tenants"
      about="Your customers. Each has its own webhooks, events and portal."
      actions={
        <Button variant="filled" onClick={() => openDialog('Add a tenant', <EditTenant />)}>
          Add tenant
        </Button>
      }
    >
      <FilterBar>
        <TextFilter name="search" label="Id or name" width={220} />
      </FilterBar>
      <PagedTable
        list={useList(ListTenants, { search })}
        hrefOf={({ id }) => tenantHref(id)}
        columns={[
          { title: 'Id', cell: ({ id }) => id },
          {
            title: 'Name',
            cell: ({ name, erasingSince }) => (erasingSince ? <Status of="ERASING" /> : (name ?? NONE)),
          },
          { title: 'Policy', width: 150, from: 'sm', cell: ({ policy }) => policy.name },
          { title: 'Contacts', from: 'md', cell: ({ contacts }) => contacts.join(', ') || NONE },
          {
            title: 'First used',
            width: 144,
            from: 'sm',
            folds: true,
            cell: ({ createdAt }) => <Time at={createdAt} />,
          },
        ]}
        empty={
          <Empty title={search ? 'No tenant matches' : 'No tenants yet'}>
            A tenant is made when you first give its id with a webhook. You can also add one here.
          </Empty>
        }
      />
    </Page>
  );
}
