import { Group, Paper, Progress, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAccess } from '../api/access.ts';
import { graphql } from '../api/graphql.ts';
import { recoveryChanges } from '../api/live.ts';
import { RECHECK_MS, useRead } from '../api/reading.ts';
import { request } from '../api/request.ts';
import { useNarrowing } from '../portal/narrowing.ts';
import { countOf, formatCount } from '../text/format.ts';
import { ChangeButton } from '../ui/ChangeButton.tsx';
import { Status } from '../ui/Status.tsx';

const Recent = graphql(`
  query Recoveries($webhookId: ID!) {
    recoveries(filter: { webhookId: $webhookId }, first: 5) {
      nodes {
        id
        status
        total
        queued
        cancelReason
        finishedAt
      }
    }
  }
`);

const Cancel = graphql(`
  mutation CancelRecovery($id: ID!) {
    cancelRecovery(id: $id) {
      id
    }
  }
`);

const SHOWN_AFTER_END_MS = 3_600_000;

/** Those that are running, or have just ended. */
export function Recoveries({ webhookId }: { webhookId: string }): ReactNode {
  const { canWrite } = useAccess();
  const { allows } = useNarrowing();
  const { data, dataUpdatedAt } = useRead(
    Recent,
    { webhookId },
    { everyMs: RECHECK_MS, follows: recoveryChanges(webhookId) },
  );
  return data?.recoveries.nodes
    .filter(
      ({ finishedAt }, index) =>
        !finishedAt || (index === 0 && dataUpdatedAt - Date.parse(finishedAt) < SHOWN_AFTER_END_MS),
    )
    .map(({ id, status, total, queued, cancelReason }) => (
      <Paper key={id} p="sm" px="md" role="group" aria-label="Recovery">
        <Group gap="xs" mb="xs">
          <Text fw={600}>Recovery</Text>
          <Status of={status} />
          <Text c="dimmed" flex={1}>
            {formatCount(queued)} of {countOf(total, 'event')} queued. {cancelReason}
          </Text>
          {canWrite && allows('RESEND') && status === 'RUNNING' && (
            <ChangeButton change={() => request(Cancel, { id }).then(() => 'Recovery stopped')}>Stop</ChangeButton>
          )}
        </Group>
        <Progress
          aria-label="Events queued"
          value={total ? Math.min(100, (100 * queued) / total) : 100}
          transitionDuration={1000}
        />
      </Paper>
    ));
}
