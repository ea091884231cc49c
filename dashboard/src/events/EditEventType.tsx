import { Checkbox, Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { graphql, type Named } from '../api/graphql.ts';
import { badField, request } from '../api/request.ts';
import { DialogForm } from '../ui/dialogs.tsx';
import { changedFields, textOrNull } from '../ui/editing.ts';
import { JsonArea } from '../ui/JsonArea.tsx';
import { ListEventTypes, type EventType } from './event-types.ts';

const Save = graphql(`
  mutation SaveEventType($input: SaveEventTypeInput!) {
    saveEventType(input: $input) {
      name
    }
  }
`);

type Details = Record<'description' | 'example' | 'schema', string> & Record<'restricted' | 'deprecated', boolean>;

function inputOf({
  description,
  example,
  schema,
  restricted,
  deprecated,
}: Details): Omit<Named<'SaveEventTypeInput'>, 'name'> {
  return {
    description: textOrNull(description),
    example: textOrNull(example),
    schema: textOrNull(schema),
    restricted,
    deprecated,
  };
}

export function EditEventType({ type }: { type?: EventType }): ReactNode {
  const initialValues = {
    name: type?.name ?? '',
    description: type?.description ?? '',
    example: type?.example ?? '',
    schema: type?.schema ?? '',
    restricted: type?.restricted ?? false,
    deprecated: type?.deprecated ?? false,
  };
  const { values, getInputProps: field } = useForm({ initialValues });
  async function save(): Promise<string> {
    const name = values.name.trim();
    // The same mutation adds and edits, so adding could overwrite a type.
    if (!type && (await request(ListEventTypes, {})).eventTypes.some((each) => each.name === name))
      throw badField('name', 'is already in the catalogue. Open it to edit it.');
    await request(Save, { input: { name, ...changedFields(inputOf(values), inputOf(initialValues)) } });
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
      <Checkbox
        label="Restricted"
        description="Only tenants that are granted it can see or receive it. The others' waiting deliveries are halted."
        {...field('restricted', { type: 'checkbox' })}
      />
      <Checkbox
        label="Deprecated"
        description="Marked as such for subscribers. It is still sent."
        {...field('deprecated', { type: 'checkbox' })}
      />
    </DialogForm>
  );
}
