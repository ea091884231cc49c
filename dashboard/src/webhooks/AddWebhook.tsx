import { Button, NativeSelect, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useAccess } from '../api/access.ts';
import { graphql, type Named } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { TenantInput } from '../tenants/TenantInput.tsx';
import { DialogForm, openDialog } from '../ui/dialogs.tsx';
import { textOrNull } from '../ui/editing.ts';
import { changesOf, draftOf } from './draft.ts';
import { Secret, SecretHandover, type WithSecret } from './secrets.tsx';
import { WebhookFields } from './WebhookFields.tsx';

const CreateWebhook = graphql(
  `
    mutation CreateWebhook($input: CreateWebhookInput!) {
      createWebhook(input: $input) {
        ...Secret
      }
    }
  `,
  [Secret],
);

const SCHEMES = [
  { value: 'HMAC', label: 'HMAC-SHA256, with a shared secret' },
  { value: 'ED25519', label: 'Ed25519, with a public key' },
];

function AddWebhook(props: { tenantId?: string }): ReactNode {
  const [, navigate] = useLocation();
  const form = useForm({ initialValues: draftOf() });
  const [tenantId, setTenantId] = useInputState(props.tenantId ?? '');
  const [secret, setSecret] = useInputState('');
  const [scheme, setScheme] = useInputState<Named<'SignatureScheme'>>('HMAC');
  const [made, setMade] = useState<WithSecret>();

  async function create(): Promise<void> {
    const signing = secret.trim() ? { secret } : { signatureScheme: scheme };
    const input = {
      ...changesOf(form.values, draftOf()),
      ...signing,
      url: form.values.url,
      tenantId: textOrNull(tenantId),
    };
    const { createWebhook } = await request(CreateWebhook, { input });
    setMade(createWebhook);
    navigate(`/webhooks/${createWebhook.webhook.id}`);
  }

  if (made) return <SecretHandover of={made} />;
  return (
    <DialogForm action="Add webhook" onSubmit={create} staysOpen>
      <TenantInput value={tenantId} onChange={setTenantId} />
      <WebhookFields form={form}>
        <TextInput
          label="Signing secret"
          description="To keep one that the receiver already has."
          placeholder="Make a new one"
          autoComplete="off"
          value={secret}
          onChange={setSecret}
        />
        {!secret.trim() && <NativeSelect label="Signature" data={SCHEMES} value={scheme} onChange={setScheme} />}
      </WebhookFields>
    </DialogForm>
  );
}

export function AddWebhookButton({ tenantId }: { tenantId?: string }): ReactNode {
  if (!useAccess().canWrite) return null;
  return (
    <Button variant="filled" onClick={() => openDialog('Add a webhook', <AddWebhook tenantId={tenantId} />)}>
      Add webhook
    </Button>
  );
}
