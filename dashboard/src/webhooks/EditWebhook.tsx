import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { DialogForm, type Consent } from '../ui/dialogs.tsx';
import { changesOf, draftOf } from './form/draft.ts';
import { WebhookFields } from './form/WebhookFields.tsx';
import type { Rules } from './rules.ts';
import type { Webhook } from './webhook.ts';

const UpdateWebhook = graphql(`
  mutation UpdateWebhook($id: ID!, $input: UpdateWebhookInput!, $confirmDeletion: Boolean) {
    updateWebhook(id: $id, input: $input, confirmDeletion: $confirmDeletion) {
      id
    }
  }
`);

export function EditWebhook({ webhook, rules }: { webhook: Webhook; rules: Rules }): ReactNode {
  const form = useForm({ initialValues: draftOf(webhook) });
  async function save(consent: Consent): Promise<string> {
    await request(UpdateWebhook, { id: webhook.id, input: changesOf(form.values, draftOf(webhook)), ...consent });
    return 'Webhook saved';
  }
  return (
    <DialogForm action="Save" onSubmit={save}>
      <WebhookFields form={form} rules={rules} tenantId={webhook.tenantId} />
    </DialogForm>
  );
}
