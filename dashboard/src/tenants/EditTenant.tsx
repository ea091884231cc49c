import { TagsInput, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { graphql, type Named } from '../api/graphql.ts';
import { badField, request } from '../api/request.ts';
import { useEventTypes } from '../events/event-types.ts';
import { DialogForm } from '../ui/dialogs.tsx';
import { changedFields, numberOrNull, textOrNull } from '../ui/editing.ts';
import { tenantHref } from '../ui/links.tsx';
import { NumberField } from '../ui/NumberField.tsx';
import { ReadTenant, type Tenant } from './tenant.ts';

const SaveTenant = graphql(`
  mutation SaveTenant($id: ID!, $input: TenantInput!) {
    saveTenant(id: $id, input: $input) {
      id
    }
  }
`);

interface Draft {
  name: string;
  contacts: string[];
  allowNetworks: string[];
  maxConcurrency: number | string;
  grantedEvents: string[];
}

function inputOf({ name, contacts, allowNetworks, maxConcurrency, grantedEvents }: Draft): Named<'TenantInput'> {
  return {
    name: textOrNull(name),
    contacts,
    allowNetworks,
    grantedEvents,
    maxConcurrency: numberOrNull('Requests at once', maxConcurrency),
  };
}

export function EditTenant({ tenant }: { tenant?: Tenant }): ReactNode {
  const [, navigate] = useLocation();
  const restricted = useEventTypes().filter((type) => type.restricted);
  const initialValues = {
    id: tenant?.id ?? '',
    name: tenant?.name ?? '',
    contacts: tenant?.contacts ?? [],
    allowNetworks: tenant?.allowNetworks ?? [],
    grantedEvents: tenant?.grantedEvents ?? [],
    maxConcurrency: tenant?.maxConcurrency ?? '',
  };
  const { values, getInputProps: field } = useForm({ initialValues });
  async function save(): Promise<string> {
    const { id } = values;
    // The same mutation adds and edits, so adding could overwrite a tenant's settings.
    if (!tenant && (await request(ReadTenant, { id })).tenant)
      throw badField('id', 'is taken: there is already a tenant with this id. Open it to edit it.');
    const input = changedFields(inputOf(values), inputOf(initialValues));
    const { saveTenant } = await request(SaveTenant, { id, input });
    if (!tenant) navigate(tenantHref(saveTenant.id));
    return 'Tenant saved';
  }
  return (
    <DialogForm action="Save" onSubmit={save}>
      {!tenant && (
        <TextInput label="Id" description="Your own id for the customer." required data-autofocus {...field('id')} />
      )}
      <TextInput label="Name" {...field('name')} />
      <TagsInput
        label="Contacts"
        description="Email addresses for notices."
        splitChars={[',', ' ', ';']}
        {...field('contacts')}
      />
      <TagsInput
        label="Private networks"
        description="CIDR ranges that its webhooks may reach, such as 10.1.0.0/16."
        splitChars={[',', ' ']}
        {...field('allowNetworks')}
      />
      <TagsInput
        label="Granted events"
        description="Restricted types that it may see and receive, or patterns such as beta.*. Removing one halts its waiting deliveries."
        data={restricted.map(({ name }) => name)}
        splitChars={[',', ' ']}
        {...field('grantedEvents')}
      />
      <NumberField
        label="Requests at once"
        description="To all its webhooks together."
        placeholder="Default"
        {...field('maxConcurrency')}
      />
    </DialogForm>
  );
}
