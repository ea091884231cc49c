import { Checkbox, Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState, type ReactNode } from 'react';
import { graphql, type Named } from '../api/graphql.ts';
import { badField, request } from '../api/request.ts';
import { checkTenantExists } from '../tenants/tenant.ts';
import { TenantInput } from '../tenants/TenantInput.tsx';
import { DialogForm, Handover } from '../ui/dialogs.tsx';
import { textOrNull } from '../ui/editing.ts';
import { TimeInput } from '../ui/TimeInput.tsx';

const Create = graphql(`
  mutation CreateKey($input: CreateApiKeyInput!) {
    createApiKey(input: $input) {
      token
    }
  }
`);

export const SCOPES: Record<Named<'Scope'>, { label: string; description: string }> = {
  EVENTS_PUBLISH: { label: 'Publish', description: 'Publish events.' },
  WEBHOOKS_READ: { label: 'Read', description: 'Read webhooks, events and logs.' },
  WEBHOOKS_WRITE: { label: 'Write', description: 'Read, and every operation on webhooks and deliveries.' },
  METRICS: { label: 'Metrics', description: 'Read /metrics, and nothing else.' },
  ADMIN: { label: 'Admin', description: 'Everything, including keys, tenants, policies and settings.' },
};

export function CreateKey(): ReactNode {
  const [token, setToken] = useState<string>();
  const { values, getInputProps: field } = useForm({
    initialValues: { name: '', scopes: [] as Named<'Scope'>[], tenantId: '', expiresAt: undefined },
  });
  async function create(): Promise<void> {
    if (values.scopes.length === 0) throw badField('scopes', 'Tick at least one.');
    await checkTenantExists(values.tenantId);
    setToken(
      (await request(Create, { input: { ...values, tenantId: textOrNull(values.tenantId) } })).createApiKey.token,
    );
  }
  if (token) {
    return (
      <Handover label="API key" text={token}>
        Copy it now. It is never shown again.
      </Handover>
    );
  }
  return (
    <DialogForm action="Create key" onSubmit={create} staysOpen>
      <TextInput label="Name" placeholder="What it is for" required data-autofocus {...field('name')} />
      <Checkbox.Group label="Scopes" {...field('scopes')}>
        <Stack gap="xs" mt={6}>
          {Object.entries(SCOPES).map(([scope, words]) => (
            <Checkbox key={scope} name="scopes" value={scope} {...words} />
          ))}
        </Stack>
      </Checkbox.Group>
      <TenantInput description="Confines the key to one tenant." placeholder="All tenants" {...field('tenantId')} />
      <TimeInput label="Expires" description="Leave it empty for a key that lasts." {...field('expiresAt')} />
    </DialogForm>
  );
}
