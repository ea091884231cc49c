import { Button, Checkbox, NativeSelect } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useAccess } from '../api/access.ts';
import { graphql, type Named } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { useNarrowing } from '../portal/narrowing.ts';
import { TenantInput } from '../tenants/TenantInput.tsx';
import { DialogForm, openDialog } from '../ui/dialogs.tsx';
import { textOrNull } from '../ui/editing.ts';
import { changesOf, draftOf } from './form/draft.ts';
import { WebhookFields } from './form/WebhookFields.tsx';
import { firstPollToken } from './polling.tsx';
import { POLL, useMaySet, useRules, type Rules } from './rules.ts';
import { ExistingSecret, Secret, SecretHandover } from './secrets.tsx';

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

function AddWebhook({ rules, ...props }: { rules: Rules; tenantId?: string }): ReactNode {
  const [, navigate] = useLocation();
  const { key } = useAccess();
  const form = useForm({ initialValues: draftOf(rules.defaults) });
  const maySet = useMaySet(form.values.use);
  const [tenantId, setTenantId] = useInputState(props.tenantId ?? '');
  const [secret, setSecret] = useInputState('');
  const [scheme, setScheme] = useState<Named<'SignatureScheme'>>();
  const [isDisabled, setDisabled] = useInputState(false);
  const [handover, setHandover] = useState<ReactNode>();

  async function create(): Promise<void> {
    const isPolled = form.values.use === POLL;
    const input = {
      ...changesOf(form.values, form.getInitialValues()),
      ...(!isPolled && (secret.trim() ? { secret } : { signatureScheme: scheme })),
      ...(isDisabled && { disabled: true }),
      tenantId: textOrNull(tenantId) ?? undefined,
    };
    const { createWebhook } = await request(CreateWebhook, { input });
    const { id } = createWebhook.webhook;
    setHandover(isPolled ? await firstPollToken(id) : <SecretHandover of={createWebhook} />);
    navigate(`/webhooks/${id}`);
  }

  if (handover) return handover;
  const signing = [
    maySet('secret') && <ExistingSecret key="secret" value={secret} onChange={setSecret} />,
    maySet('signatureScheme') && !secret.trim() && (
      <NativeSelect
        key="scheme"
        label="Signature"
        data={SCHEMES}
        value={scheme ?? rules.defaults.signatureScheme}
        onChange={({ target }) => setScheme(target.value as Named<'SignatureScheme'>)}
      />
    ),
  ];
  return (
    <DialogForm action="Add webhook" onSubmit={create} staysOpen>
      <TenantInput name="tenantId" value={tenantId} onChange={setTenantId} />
      <WebhookFields
        form={form}
        rules={rules}
        tenantId={key.tenantId ?? textOrNull(tenantId) ?? 'default'}
        signing={signing}
      >
        <Checkbox
          label="Start disabled"
          description="Nothing is sent until it is enabled."
          checked={isDisabled}
          onChange={setDisabled}
        />
      </WebhookFields>
    </DialogForm>
  );
}

export function AddWebhookButton({ tenantId }: { tenantId?: string }): ReactNode {
  // Read before the dialog opens, so that it has its fields at once and the URL takes the focus.
  const rules = useRules();
  const { allows } = useNarrowing();
  if (!useAccess().canWrite || !allows('CREATE') || !rules) return null;
  return (
    <Button
      variant="filled"
      onClick={() => openDialog('Add a webhook', <AddWebhook rules={rules} tenantId={tenantId} />)}
    >
      Add webhook
    </Button>
  );
}
