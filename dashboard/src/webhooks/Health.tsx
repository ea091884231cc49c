import { Alert, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAccess, useIsLocked } from '../api/access.ts';
import { graphql } from '../api/graphql.ts';
import { SLOW_MS, useRead } from '../api/reading.ts';
import { useNarrowing } from '../portal/narrowing.ts';
import { formatTime, withLocalTimes } from '../text/format.ts';
import { ChangeButton } from '../ui/ChangeButton.tsx';
import { hrefOfId, To } from '../ui/links.tsx';
import { enable } from './changes.ts';
import { Release } from './enabling.tsx';
import { shownStatus, type Webhook } from './webhook.ts';

const LastAttempt = graphql(`
  query LastAttempt($webhookId: ID!) {
    attempts(filter: { webhookId: $webhookId }, first: 1) {
      nodes {
        id
        error
      }
    }
  }
`);

const DISABLERS = { POLICY: 'its policy', TENANT: 'its tenant', OPERATOR: 'the operator' };

function Failing({ webhook: { id, failingSince } }: { webhook: Webhook }): ReactNode {
  const isEnabled = useNarrowing().shows('DELIVERIES');
  const attempt = useRead(LastAttempt, { webhookId: id }, { everyMs: SLOW_MS, isEnabled }).data?.attempts.nodes[0];
  return (
    <Alert color="orange" title={`Failing since ${formatTime(failingSince!)}`}>
      <div>{attempt?.error}</div>
      {attempt && <To href={hrefOfId(attempt.id)}>See the last attempt</To>}
    </Alert>
  );
}

function Disabled({ webhook }: { webhook: Webhook }): ReactNode {
  const { id, disabledAt, disabledBy, disabledReason } = webhook;
  const { canWrite } = useAccess();
  const { shows, allows } = useNarrowing();
  const isLocked = useIsLocked(webhook);
  return (
    <Alert color="red" title={`Disabled by ${DISABLERS[disabledBy!]} on ${formatTime(disabledAt!)}`}>
      <Group justify="space-between" gap="xs">
        <Text inherit component="div">
          {disabledBy === 'POLICY' && <div>{withLocalTimes(disabledReason ?? '')}</div>}
          {isLocked
            ? 'Only the operator can enable, test or delete it, or change its URL.'
            : 'Once the receiver works, enable it, or use Recover to also send what it missed.'}
          <div>{shows('DELIVERIES') && <Release webhookId={id} />}</div>
        </Text>
        {canWrite && allows('EDIT') && !isLocked && <ChangeButton change={() => enable(id)}>Enable</ChangeButton>}
      </Group>
    </Alert>
  );
}

/** What is wrong, and what to do about it. */
export function Health({ webhook }: { webhook: Webhook }): ReactNode {
  if (webhook.status === 'DISABLED') return <Disabled webhook={webhook} />;
  if (shownStatus(webhook) === 'SERVICE_FAULT') {
    return (
      <Alert color="orange" title="A fault of this service keeps requests from leaving">
        {webhook.serviceFault}
      </Alert>
    );
  }
  return webhook.status === 'FAILING' && webhook.failingSince && <Failing webhook={webhook} />;
}
