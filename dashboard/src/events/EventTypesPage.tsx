import { Accordion, Button, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAccess } from '../api/access.ts';
import { graphql } from '../api/graphql.ts';
import { useRead } from '../api/reading.ts';
import { request } from '../api/request.ts';
import { confirm, openDialog } from '../ui/dialogs.tsx';
import { Empty } from '../ui/Empty.tsx';
import { withQuery } from '../ui/links.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Page } from '../ui/Page.tsx';
import { Status } from '../ui/Status.tsx';
import { TextBlock } from '../ui/TextBlock.tsx';
import { EditEventType } from './EditEventType.tsx';
import { ListEventTypes, type EventType } from './event-types.ts';

const Delete = graphql(`
  mutation DeleteEventType($name: String!) {
    deleteEventType(name: $name) {
      name
    }
  }
`);

function Entry({ type }: { type: EventType }): ReactNode {
  const { name, description, example, schema, restricted, deprecated } = type;
  const { isAdmin } = useAccess();
  const remove = (): Promise<string> => request(Delete, { name }).then(() => 'Event type deleted');
  return (
    <Accordion.Item value={name}>
      <Accordion.Control>
        <Group gap="xs">
          <Text fw={500}>{name}</Text>
          {deprecated && <Status of="DEPRECATED" />}
          {restricted && <Status of="RESTRICTED" />}
        </Group>
        <Text size="sm" c="dimmed">
          {description}
        </Text>
      </Accordion.Control>
      <Accordion.Panel>
        <Stack gap="xs">
          {example && <TextBlock label="Example payload" text={example} />}
          {schema && <TextBlock label="JSON Schema" text={schema} startsIndented />}
          <Group gap="xs">
            <Button component={Link} href={withQuery('/events', { type: name })}>
              See events
            </Button>
            {isAdmin && <Button onClick={() => openDialog(`Edit ${name}`, <EditEventType type={type} />)}>Edit</Button>}
            {isAdmin && (
              <Button onClick={() => confirm('Delete event type', 'Its events and subscriptions stay.', remove)}>
                Delete
              </Button>
            )}
          </Group>
        </Stack>
      </Accordion.Panel>
    </Accordion.Item>
  );
}

export function EventTypesPage(): ReactNode {
  const { isAdmin } = useAccess();
  return (
    <Page
      title="Event types"
      about="What a webhook can subscribe to."
      actions={
        isAdmin && (
          <Button variant="filled" onClick={() => openDialog('Add an event type', <EditEventType />)}>
            Add event type
          </Button>
        )
      }
    >
      <Loaded query={useRead(ListEventTypes, {})}>
        {({ eventTypes }) =>
          eventTypes.length === 0 ? (
            <Empty title="No event types are described yet">
              {isAdmin
                ? 'Any type can be published. Add one here to show subscribers its meaning and an example, or to check its payloads.'
                : 'A webhook can still subscribe to any type. Events shows those that have been sent.'}
            </Empty>
          ) : (
            <Accordion variant="contained" multiple>
              {eventTypes.map((type) => (
                <Entry key={type.name} type={type} />
              ))}
            </Accordion>
          )
        }
      </Loaded>
    </Page>
  );
}
