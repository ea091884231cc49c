import type { ReactNode } from 'react';
import { Empty } from '../ui/Empty.tsx';
import {
  ChoiceFilter,
  chosen,
  FilterBar,
  TenantFilter,
  TextFilter,
  UnlessFiltered,
  useFilters,
} from '../ui/filters.tsx';
import { Page } from '../ui/Page.tsx';
import { AddWebhookButton } from './AddWebhook.tsx';
import { WebhookTable } from './WebhookTable.tsx';

const STATUSES = ['ACTIVE', 'FAILING', 'DISABLED', 'DELETED'] as const;

export function WebhooksPage(): ReactNode {
  const { tenantId, status, uid } = useFilters().values;
  return (
    <Page title="Webhooks" actions={<AddWebhookButton tenantId={tenantId} />}>
      <FilterBar>
        <ChoiceFilter name="status" label="Status" choices={STATUSES} />
        <TenantFilter />
        <TextFilter name="uid" label="Uid" />
      </FilterBar>
      <WebhookTable
        filter={{ tenantId, uid, status: chosen(STATUSES, status) }}
        empty={
          <UnlessFiltered>
            <Empty title="No webhooks yet">
              Add the URL that should receive events. You get a secret to verify them with.
            </Empty>
          </UnlessFiltered>
        }
      />
    </Page>
  );
}
