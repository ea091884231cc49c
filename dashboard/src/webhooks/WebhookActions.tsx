import { Button, Menu } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAccess, useIsLocked } from '../api/access.ts';
import { showError, useChange } from '../api/changing.ts';
import { useNarrowing } from '../portal/narrowing.ts';
import { confirm, openDialog } from '../ui/dialogs.tsx';
import { MoreMenu } from '../ui/MoreMenu.tsx';
import { deleteWebhook, disable } from './changes.ts';
import { EditWebhook } from './EditWebhook.tsx';
import { PollTokenButton } from './polling.tsx';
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
  const { id, status, polling } = webhook;
  const isLocked = useIsLocked(webhook);
  const ifDisabled = useAccess().seesAllTenants ? `${IF_DISABLED} ${IF_BY_OPERATOR}` : IF_DISABLED;
  const { allows, shows } = useNarrowing();
  const hasSecret = allows('MANAGE_SECRETS') && !polling;
  const canMakeToken = allows('MANAGE_SECRETS') && (shows('EVENTS') || shows('DELIVERIES'));
  const canDisable = allows('EDIT') && status !== 'DISABLED';
  const canEnd = canDisable || allows('DELETE');
  const rules = useRules();
  const { run } = useChange(showError);
  return (
    <>
      {allows('SEND_TEST') && !polling && (
        <Button disabled={isLocked} onClick={() => openDialog('Send a test', <SendTest webhookId={id} />)}>
          Send test
        </Button>
      )}
      {allows('RESEND') && !polling && (
        <>
          <Button
            disabled={isLocked}
            onClick={() => openDialog('Retry failed deliveries', <RetryFailed webhookId={id} />, 'md')}
          >
            Retry failed
          </Button>
          <Button
            disabled={isLocked}
            onClick={() => openDialog('Recover missed events', <Recover webhook={webhook} />)}
          >
            Recover
          </Button>
        </>
      )}
      {canMakeToken && polling && <PollTokenButton webhookId={id} hasToken={polling.hasToken} />}
      {allows('EDIT') && rules && (
        <Button onClick={() => openDialog('Edit webhook', <EditWebhook webhook={webhook} rules={rules} />)}>
          Edit
        </Button>
      )}
      {(hasSecret || canEnd) && (
        <MoreMenu>
          {hasSecret && (
            <>
              <Menu.Item onClick={() => run(() => revealSecret(id))}>Reveal secret</Menu.Item>
              <Menu.Item onClick={() => openDialog('Rotate the secret', <RotateSecret webhookId={id} />)}>
                Rotate secret
              </Menu.Item>
            </>
          )}
          {hasSecret && canEnd && <Menu.Divider />}
          {canDisable && (
            <Menu.Item onClick={() => confirm('Disable webhook', ifDisabled, () => disable(id))}>Disable</Menu.Item>
          )}
          {allows('DELETE') && (
            <Menu.Item
              disabled={isLocked}
              color="red"
              onClick={() => confirm('Delete webhook', IF_DELETED, () => deleteWebhook(id))}
            >
              Delete
            </Menu.Item>
          )}
        </MoreMenu>
      )}
    </>
  );
}
