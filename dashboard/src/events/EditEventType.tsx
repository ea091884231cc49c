import { Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { DialogForm } from '../ui/dialogs.tsx';
import { textOrNull } from '../ui/editing.ts';
import { JsonArea } from '../ui/JsonArea.tsx';
import { useEventTypes, type EventType } from './event-types.ts';

const Save = graphql(`
  mutation SaveEventType($input: SaveEventTypeInput!) {
    saveEventType(input: $input) {
      name
    }
  }
`);

export function EditEventType({ type }: { type?: EventType }): ReactNode {
  const known = useEventTypes();
  const { values, getInputProps: field } = useForm({
    initialValues: {
      name: type?.name ?? '',
      description: type?.description ?? '',
      example: type?.example ?? '',
      schema: type?.schema ?? '',
    },
  });
  async function save(): Promise<string> {
    const { name, description, example, schema } = values;
    if (!type && known.some((each) => each.name === name.trim()))
      throw new Error('This type is already in the catalogue. Open it to edit it.');
    await request(Save, {
      input: { name, description: textOrNull(description), example: textOrNull(example), schema: textOrNull(schema) },
    });
    return 'Event type saved';
  }
  return (
    <DialogForm action="Save" onSubmit={save}>
      {!type && <TextInput label="Name" placeholder="invoice.paid" required data-autofocus {...field('name')} />}
      <Textarea label="Description" autosize {...field('description')} />
      <JsonArea label="Example payload" {...field('example')} />
      <JsonArea
        label="JSON Schema"
        description="If there is one, a payload that does not fit it is refused."
        {...field('schema')}
      />
    </DialogForm>
  );
}
