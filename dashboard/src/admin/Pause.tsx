import { Alert, Group, Switch } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAccess } from '../api/access.ts';
import { showError, useChange } from '../api/changing.ts';
import { graphql } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { useServiceState } from '../api/service.ts';
import { ChangeButton } from '../ui/ChangeButton.tsx';
import { confirm } from '../ui/dialogs.tsx';
import { Time } from '../ui/Time.tsx';

const Pause = graphql(`
  mutation Pause {
    pauseSending {
      isPaused
    }
  }
`);

const Resume = graphql(`
  mutation Resume {
    resumeSending {
      isPaused
    }
  }
`);

const WHILE_PAUSED = 'Events are still stored and queued, and nothing is sent to any webhook.';

const pause = (): Promise<string> => request(Pause, {}).then(() => 'Sending paused');
const resume = (): Promise<string> => request(Resume, {}).then(() => 'Sending resumed');

export function PauseSwitch({ isPaused }: { isPaused: boolean }): ReactNode {
  const { run } = useChange(showError);
  const toggle = (): void => (isPaused ? run(resume) : confirm('Pause sending', WHILE_PAUSED, pause));
  return (
    <Switch label="Pause all sending" description={WHILE_PAUSED} color="orange" checked={isPaused} onChange={toggle} />
  );
}

/** Says when the whole service is not sending, or not answering. */
export function ServiceBanner(): ReactNode {
  const { isAdmin } = useAccess();
  const { isPaused, isAnswering, lastAnswerAt } = useServiceState();
  if (!isAnswering) {
    return (
      <Alert color="red" mb="md">
        <b>The server is not answering.</b> What you see may be out of date.{' '}
        {lastAnswerAt && (
          <>
            Its last answer came on <Time at={lastAnswerAt} />.
          </>
        )}
      </Alert>
    );
  }
  if (!isPaused) return null;
  return (
    <Alert color="orange" mb="md">
      <Group justify="space-between" gap="xs">
        <span>
          <b>Sending is paused.</b> {WHILE_PAUSED}
        </span>
        {isAdmin && <ChangeButton change={resume}>Resume</ChangeButton>}
      </Group>
    </Alert>
  );
}
