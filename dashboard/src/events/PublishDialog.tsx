import { Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useAccess } from '../api/access.ts';
import { graphql } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { TenantInput } from '../tenants/TenantInput.tsx';
import { countOf } from '../text/format.ts';
import { DialogForm, openDialog } from '../ui/dialogs.tsx';
import { textOrNull } from '../ui/editing.ts';
import { EventFields } from './EventFields.tsx';

const Publish = graphql(`
  mutation Publish($input: PublishInput!) {
    publish(input: $input) {
      deliveryCount
      event {
        id
      }
    }
  }
`);

function PublishDialog(props: { tenantId?: string }): ReactNode {
  const [, navigate] = useLocation();
  const [tenantId, setTenantId] = useState(props.tenantId ?? '');
  const [event, setEvent] = useState({ type: 'order.created', payload: '{"total":12}' });
  async function publish(): Promise<string> {
    const { publish } = await request(Publish, { input: { ...event, tenantId: textOrNull(tenantId) } });
    navigate(`/events/${publish.event.id}`);
    return `Published to ${countOf(publish.deliveryCount, 'webhook')}`;
  }
  return (
    <DialogForm action="Publish" onSubmit={publish}>
      <TenantInput value={tenantId} onChange={setTenantId} />
      <EventFields value={event} onChange={setEvent} />
    </DialogForm>
  );
}

export function PublishButton({ tenantId }: { tenantId?: string }): ReactNode {
  if (!useAccess().canPublish) return null;
  return (
    <Button variant="filled" onClick={() => openDialog('Publish an event', <PublishDialog tenantId={tenantId} />)}>
      Publish event
    </Button>
  );
}
