import { Button, Menu } from '@mantine/core';
import type { ReactNode } from 'react';
import { showError, useChange } from '../api/changing.ts';
import { confirm, openDialog } from '../ui/dialogs.tsx';
import { MoreMenu } from '../ui/MoreMenu.tsx';
import { deleteWebhook, disable } from './changes.ts';
import { EditWebhook } from './EditWebhook.tsx';
import { Recover } from './Recover.tsx';
import { RetryFailed } from './RetryFailed.tsx';
import { revealSecret, RotateSecret } from './secrets.tsx';
import { SendTest } from './SendTest.tsx';
import type { Webhook } from './webhook.ts';

const IF_DISABLED = 'Nothing is sent until it is enabled. Its policy says whether events wait for that or are dropped.';
const IF_DELETED = 'Its waiting deliveries fail, and nothing is sent to it again. Its log stays readable.';

export function WebhookActions({ webhook }: { webhook: Webhook }): ReactNode {
  const { id, status } = webhook;
  const { mutate } = useChange(showError);
  return (
    <>
      <Button onClick={() => openDialog('Send a test', <SendTest webhookId={id} />)}>Send test</Button>
      <Button onClick={() => openDialog('Retry failed deliveries', <RetryFailed webhookId={id} />, 'md')}>
        Retry failed
      </Button>
      <Button onClick={() => openDialog('Recover missed events', <Recover webhook={webhook} />)}>Recover</Button>
      <Button onClick={() => openDialog('Edit webhook', <EditWebhook webhook={webhook} />)}>Edit</Button>
      <MoreMenu>
        <Menu.Item onClick={() => mutate(() => revealSecret(id))}>Reveal secret</Menu.Item>
        <Menu.Item onClick={() => openDialog('Rotate the secret', <RotateSecret webhookId={id} />)}>
          Rotate secret
        </Menu.Item>
        <Menu.Divider />
        {status !== 'DISABLED' && (
          <Menu.Item onClick={() => confirm('Disable webhook', IF_DISABLED, () => disable(id))}>Disable</Menu.Item>
        )}
        <Menu.Item color="red" onClick={() => confirm('Delete webhook', IF_DELETED, () => deleteWebhook(id))}>
          Delete
        </Menu.Item>
      </MoreMenu>
    </>
  );
}
