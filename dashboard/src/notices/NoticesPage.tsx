import type { ReactNode } from 'react';
import { useAccess } from '../api/access.ts';
import { ChoiceFilter, chosen, FilterBar, TenantFilter, useFilters } from '../ui/filters.tsx';
import { Page } from '../ui/Page.tsx';
import { TimeFilter, timeRangeOf } from '../ui/TimeFilter.tsx';
import { NoticeTable } from './NoticeTable.tsx';

const WEBHOOK_KINDS = [
  'FAILING',
  'DISABLED',
  'RECOVERED',
  'HALTED',
  'FILTER_UNDECIDED',
  'TRANSFORM_FAILED',
  'CERTIFICATE_EXPIRING',
] as const;
const ALL_KINDS = [
  ...WEBHOOK_KINDS,
  'MODULE_FAULT',
  'SERVICE_FAULT',
  'OUTBOX_REFUSED',
  'RETENTION_UNCONFIRMED',
] as const;

export function NoticesPage(): ReactNode {
  const { values } = useFilters();
  const kinds = useAccess().isAdmin ? ALL_KINDS : WEBHOOK_KINDS;
  return (
    <Page title="Notices">
      <FilterBar>
        <ChoiceFilter name="kind" label="Kind" choices={kinds} />
        <TenantFilter />
        <TimeFilter />
      </FilterBar>
      <NoticeTable filter={{ tenantId: values.tenantId, kind: chosen(kinds, values.kind), ...timeRangeOf(values) }} />
    </Page>
  );
}
