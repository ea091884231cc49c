import { Button, SimpleGrid, TagsInput, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useAccess } from '../api/access.ts';
import { graphql } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { checkTenantExists } from '../tenants/tenant.ts';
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
  const [messageId, setMessageId] = useInputState('');
  const [channels, setChannels] = useState<string[]>([]);
  const { isAdmin } = useAccess();
  async function publish(): Promise<string> {
    if (isAdmin) await checkTenantExists(tenantId);
    const input = { ...event, tenantId: textOrNull(tenantId), messageId: textOrNull(messageId), channels };
    const { publish } = await request(Publish, { input });
    navigate(`/events/${publish.event.id}`);
    return `Published to ${countOf(publish.deliveryCount, 'webhook')}`;
  }
  return (
    <DialogForm action="Publish" onSubmit={publish}>
      <TenantInput value={tenantId} onChange={setTenantId} />
      <EventFields value={event} onChange={setEvent} />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput
          label="Message id"
          description="Your own id, sent as webhook-id."
          value={messageId}
          onChange={setMessageId}
        />
        <TagsInput
          label="Channels"
          description="For webhooks that take only some."
          splitChars={[',']}
          value={channels}
          onChange={setChannels}
        />
      </SimpleGrid>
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
