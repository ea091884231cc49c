import { Radio, Stack, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { checkTenantExists } from '../tenants/tenant.ts';
import { TenantInput } from '../tenants/TenantInput.tsx';
import { DialogForm, type Consent } from '../ui/dialogs.tsx';
import { textOrNull } from '../ui/editing.ts';
import { PolicySelect } from './PolicySelect.tsx';

const Assign = graphql(`
  mutation AssignPolicy($name: String, $tenantId: ID, $asDefault: Boolean, $confirmDeletion: Boolean) {
    assignPolicy(name: $name, tenantId: $tenantId, asDefault: $asDefault, confirmDeletion: $confirmDeletion) {
      name
    }
  }
`);

export function AssignPolicy(props: { name: string; tenantId?: string; asDefault?: boolean }): ReactNode {
  const [name, setName] = useInputState(props.name);
  const [tenantId, setTenantId] = useState(props.tenantId ?? '');
  const [asDefault, setAsDefault] = useState(props.asDefault ?? false);
  async function assign(consent: Consent): Promise<string> {
    if (!asDefault) await checkTenantExists(tenantId);
    const target = asDefault ? { asDefault } : { tenantId };
    const { assignPolicy } = await request(Assign, { name: textOrNull(name), ...target, ...consent });
    return `${assignPolicy.name} is now ${asDefault ? 'the default' : `in force for ${tenantId}`}`;
  }
  return (
    <DialogForm action="Assign" onSubmit={assign}>
      <PolicySelect
        label="Policy"
        none={asDefault ? 'As in the config file' : 'The default'}
        value={name}
        onChange={setName}
      />
      <Stack gap="xs">
        <Radio name="target" label="To one tenant" checked={!asDefault} onChange={() => setAsDefault(false)} />
        <Radio name="target" label="As the default for all" checked={asDefault} onChange={() => setAsDefault(true)} />
      </Stack>
      {!asDefault && <TenantInput required placeholder="" value={tenantId} onChange={setTenantId} />}
      <Text c="dimmed" size="sm">
        For a single webhook, edit that webhook. Retries that already have a time keep it.
      </Text>
    </DialogForm>
  );
}
