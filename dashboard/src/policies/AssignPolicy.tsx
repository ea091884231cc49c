import { Alert, Radio, Stack, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { badField, request } from '../api/request.ts';
import { checkTenantExists } from '../tenants/tenant.ts';
import { TenantInput } from '../tenants/TenantInput.tsx';
import { DialogForm, type Consent } from '../ui/dialogs.tsx';
import { textOrNull } from '../ui/editing.ts';
import { useEdit } from './edit.ts';
import { PolicySelect } from './PolicySelect.tsx';
import { WebhookSelect } from './WebhookSelect.tsx';

const Assign = graphql(`
  mutation AssignPolicy($name: String, $tenantId: ID, $asDefault: Boolean, $confirmDeletion: Boolean) {
    assignPolicy(name: $name, tenantId: $tenantId, asDefault: $asDefault, confirmDeletion: $confirmDeletion) {
      name
    }
  }
`);

const AssignToWebhook = graphql(`
  mutation AssignPolicyToWebhook($id: ID!, $name: String, $confirmDeletion: Boolean) {
    updateWebhook(id: $id, input: { policy: $name }, confirmDeletion: $confirmDeletion) {
      url
      policy {
        name
      }
    }
  }
`);

const TARGETS = {
  tenant: { label: 'To one tenant', none: 'The default' },
  webhook: { label: 'To one webhook', none: 'That of its tenant' },
  default: { label: 'As the default for all', none: 'As in the config file' },
};

type Target = keyof typeof TARGETS;

function UnsavedEdits({ name }: { name: string }): ReactNode {
  const [{ definition }] = useEdit(name);
  if (definition === undefined) return null;
  return <Alert color="orange">Your edits to {name} are not saved. It is assigned without them.</Alert>;
}

export function AssignPolicy(props: { name: string; tenantId?: string; asDefault?: boolean }): ReactNode {
  const [name, setName] = useInputState(props.name);
  const [target, setTarget] = useState<Target>(props.asDefault ? 'default' : 'tenant');
  const [typedTenant, setTypedTenant] = useState(props.tenantId ?? '');
  const [webhookId, setWebhookId] = useState<string | null>(null);
  const tenantId = textOrNull(typedTenant);

  async function assign(consent: Consent): Promise<string> {
    const choice = { name: textOrNull(name), ...consent };
    if (target === 'default') {
      const { assignPolicy } = await request(Assign, { ...choice, asDefault: true });
      return `${assignPolicy.name} is now the default`;
    }
    if (target === 'webhook') {
      if (!webhookId) throw badField('webhook', 'must be chosen from the list.');
      const { updateWebhook } = await request(AssignToWebhook, { ...choice, id: webhookId });
      return `${updateWebhook.policy.name} is now in force for ${updateWebhook.url}`;
    }
    if (!tenantId) throw badField('tenantId', 'is required.');
    await checkTenantExists(tenantId);
    const { assignPolicy } = await request(Assign, { ...choice, tenantId });
    return `${assignPolicy.name} is now in force for ${tenantId}`;
  }

  return (
    <DialogForm action="Assign" onSubmit={assign}>
      <PolicySelect label="Policy" none={TARGETS[target].none} value={name} onChange={setName} />
      {name && <UnsavedEdits key={name} name={name} />}
      <Radio.Group aria-label="Assign it" value={target} onChange={(value) => setTarget(value as Target)}>
        <Stack gap="xs">
          {Object.entries(TARGETS).map(([value, { label }]) => (
            <Radio key={value} value={value} label={label} />
          ))}
        </Stack>
      </Radio.Group>
      {target !== 'default' && (
        <TenantInput
          required={target === 'tenant'}
          description={null}
          placeholder={target === 'webhook' ? 'All tenants' : ''}
          value={typedTenant}
          onChange={(text) => (setTypedTenant(text), setWebhookId(null))}
        />
      )}
      {target === 'webhook' && (
        <WebhookSelect
          key={tenantId}
          required
          label="Webhook"
          tenantId={tenantId}
          value={webhookId}
          onChange={setWebhookId}
        />
      )}
      <Text c="dimmed" size="sm">
        Retries that already have a time keep it.
      </Text>
    </DialogForm>
  );
}
