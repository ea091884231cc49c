import { Group, Switch } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { Named } from '../api/graphql.ts';
import { badField } from '../api/request.ts';
import { useServiceState } from '../api/service.ts';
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
import { Problem } from '../ui/Problem.tsx';
import { TimeFilter, timeRangeOf } from '../ui/TimeFilter.tsx';
import { DeliveryTable } from './DeliveryTable.tsx';
import { ExportMenu } from './ExportMenu.tsx';

const STATUSES = ['PENDING', 'ATTEMPTING', 'DELIVERED', 'FAILED'] as const;

/** "None" is how the list shows a request with no response. Undefined for text that is no status. */
function statusCodeOf(text = ''): number | undefined {
  if (text.toLowerCase() === 'none') return 0;
  return /^\d{1,3}$/.test(text) ? Number(text) : undefined;
}

export function DeliveryList({ within }: { within?: Named<'DeliveryFilter'> }): ReactNode {
  const [isLive, setLive] = useInputState(true);
  const { values } = useFilters();
  const { tenantId, webhookId, eventId, eventType, idempotencyKey, messageId } = values;
  const filter: Named<'DeliveryFilter'> = {
    ...{ tenantId, webhookId, eventId, eventType, idempotencyKey, messageId },
    status: chosen(STATUSES, values.status),
    responseStatus: statusCodeOf(values.responseStatus),
    ...timeRangeOf(values),
    ...within,
  };
  const { isAnswering } = useServiceState();
  const isBadStatus = values.responseStatus && filter.responseStatus === undefined;
  return (
    <>
      <FilterBar>
        <ChoiceFilter name="status" label="Status" choices={STATUSES} />
        <TextFilter name="eventType" label="Event type" />
        <TextFilter name="responseStatus" label="HTTP status" width={104} />
        <TextFilter name="idempotencyKey" label="Idempotency key" width={140} />
        <TextFilter name="messageId" label="Message id" width={110} />
        {!within && <TenantFilter />}
        <TimeFilter />
        <Group gap="sm" ml="auto" justify="flex-end" style={{ order: 1 }}>
          <Switch
            size="xs"
            label={isAnswering ? 'Live' : 'Not live'}
            disabled={!isAnswering}
            checked={isLive && isAnswering}
            onChange={setLive}
          />
          {!isBadStatus && <ExportMenu filter={filter} />}
        </Group>
      </FilterBar>
      {isBadStatus ? (
        <Problem
          error={badField(
            'responseStatus',
            `is "${values.responseStatus}". Give one status such as 404, or None for no response.`,
          )}
        />
      ) : (
        <DeliveryTable
          filter={filter}
          isLive={isLive}
          empty={
            <UnlessFiltered>
              <Empty title="No deliveries yet">
                One appears here as soon as an event is published that {within?.webhookId ? 'this' : 'a'} webhook
                subscribes to.
              </Empty>
            </UnlessFiltered>
          }
        />
      )}
    </>
  );
}
