import { Button, Menu } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAccess, useIsLocked } from '../api/access.ts';
import { showError, useChange } from '../api/changing.ts';
import { confirm, openDialog } from '../ui/dialogs.tsx';
import { MoreMenu } from '../ui/MoreMenu.tsx';
import { deleteWebhook, disable } from './changes.ts';
import { EditWebhook } from './EditWebhook.tsx';
import { Recover } from './Recover.tsx';
import { RetryFailed } from './RetryFailed.tsx';
import { useRules } from './rules.ts';
import { revealSecret, RotateSecret } from './secrets.tsx';
import { SendTest } from './SendTest.tsx';
import type { Webhook } from './webhook.ts';

const IF_DISABLED = 'Nothing is sent until it is enabled. Its policy says whether events wait for that or are dropped.';
const IF_BY_OPERATOR = 'The tenant cannot enable it, or use its URL for another webhook.';
const IF_DELETED = 'Its waiting deliveries fail, and nothing is sent to it again. Its log stays readable.';

export function WebhookActions({ webhook }: { webhook: Webhook }): ReactNode {
  const { id, status } = webhook;
  const isLocked = useIsLocked(webhook);
  const ifDisabled = useAccess().seesAllTenants ? `${IF_DISABLED} ${IF_BY_OPERATOR}` : IF_DISABLED;
  const rules = useRules();
  const { run } = useChange(showError);
  return (
    <>
      <Button disabled={isLocked} onClick={() => openDialog('Send a test', <SendTest webhookId={id} />)}>
        Send test
      </Button>
      <Button
        disabled={isLocked}
        onClick={() => openDialog('Retry failed deliveries', <RetryFailed webhookId={id} />, 'md')}
      >
        Retry failed
      </Button>
      <Button disabled={isLocked} onClick={() => openDialog('Recover missed events', <Recover webhook={webhook} />)}>
        Recover
      </Button>
      <Button
        disabled={!rules}
        onClick={() => openDialog('Edit webhook', <EditWebhook webhook={webhook} rules={rules!} />)}
      >
        Edit
      </Button>
      <MoreMenu>
        <Menu.Item onClick={() => run(() => revealSecret(id))}>Reveal secret</Menu.Item>
        <Menu.Item onClick={() => openDialog('Rotate the secret', <RotateSecret webhookId={id} />)}>
          Rotate secret
        </Menu.Item>
        <Menu.Divider />
        {status !== 'DISABLED' && (
          <Menu.Item onClick={() => confirm('Disable webhook', ifDisabled, () => disable(id))}>Disable</Menu.Item>
        )}
        <Menu.Item
          disabled={isLocked}
          color="red"
          onClick={() => confirm('Delete webhook', IF_DELETED, () => deleteWebhook(id))}
        >
          Delete
        </Menu.Item>
      </MoreMenu>
    </>
  );
}
