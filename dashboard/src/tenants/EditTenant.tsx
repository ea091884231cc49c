import { NumberInput, TagsInput, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { graphql } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { DialogForm } from '../ui/dialogs.tsx';
import { numberOrNull, textOrNull } from '../ui/editing.ts';
import { tenantHref } from '../ui/links.tsx';
import { ReadTenant, type Tenant } from './tenant.ts';

const SaveTenant = graphql(`
  mutation SaveTenant($id: ID!, $input: TenantInput!) {
    saveTenant(id: $id, input: $input) {
      id
    }
  }
`);

export function EditTenant({ tenant }: { tenant?: Tenant }): ReactNode {
  const [, navigate] = useLocation();
  const { values, getInputProps: field } = useForm({
    initialValues: {
      id: tenant?.id ?? '',
      name: tenant?.name ?? '',
      contacts: tenant?.contacts ?? [],
      allowNetworks: tenant?.allowNetworks ?? [],
      maxConcurrency: tenant?.maxConcurrency ?? '',
    },
  });
  async function save(): Promise<string> {
    const { id, name, maxConcurrency, ...lists } = values;
    // Saving this empty form over a tenant would clear its settings.
    if (!tenant && (await request(ReadTenant, { id })).tenant)
      throw new Error('There is already a tenant with this id. Open it to edit it.');
    const input = { ...lists, name: textOrNull(name), maxConcurrency: numberOrNull(maxConcurrency) };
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
      <NumberInput
        label="Requests at once"
        description="To all its webhooks together."
        placeholder="Default"
        min={1}
        {...field('maxConcurrency')}
      />
    </DialogForm>
  );
}
