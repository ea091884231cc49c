import { Alert, Button, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { serverUrl } from '../api/session.ts';
import { DialogForm, Handover, openDialog } from '../ui/dialogs.tsx';
import { Facts } from '../ui/Facts.tsx';
import { hrefOfId, To } from '../ui/links.tsx';
import { TextBlock } from '../ui/TextBlock.tsx';
import { Time } from '../ui/Time.tsx';
import type { Webhook } from './webhook.ts';

const RotatePollToken = graphql(`
  mutation RotatePollToken($webhookId: ID!) {
    rotatePollToken(webhookId: $webhookId) {
      token
    }
  }
`);

async function issueToken(webhookId: string): Promise<ReactNode> {
  const { token } = (await request(RotatePollToken, { webhookId })).rotatePollToken;
  return (
    <Handover label="Poll token" text={token}>
      Copy it now: it is not shown again. The consumer reads this webhook's events with it.
    </Handover>
  );
}

/** Never rejects: the webhook exists by now, and a form that stayed open would make a second one. */
export function firstPollToken(webhookId: string): Promise<ReactNode> {
  return issueToken(webhookId).catch((error: Error) => (
    <Alert color="orange" title="The webhook was added, but has no token yet">
      {error.message}
    </Alert>
  ));
}

interface TokenProps {
  webhookId: string;
  hasToken: boolean;
}

function NewToken({ webhookId, hasToken }: TokenProps): ReactNode {
  const [handover, setHandover] = useState<ReactNode>();
  if (handover) return handover;
  return (
    <DialogForm
      action="Make token"
      staysOpen
      isDangerous={hasToken}
      onSubmit={async () => setHandover(await issueToken(webhookId))}
    >
      <Text>{hasToken ? 'The current token stops working at once.' : 'It is shown only once.'}</Text>
    </DialogForm>
  );
}

export function PollTokenButton(props: TokenProps): ReactNode {
  return <Button onClick={() => openDialog('Make a new poll token', <NewToken {...props} />)}>New token</Button>;
}

/** How far the consumer has read, and how to read on. */
export function Polling({ polling }: { polling: NonNullable<Webhook['polling']> }): ReactNode {
  const { hasToken, lastPolledAt, lastEventId, lastEventAt, caughtUpAt, undecidedEventId } = polling;
  return (
    <Stack gap="sm">
      {!hasToken && <Alert color="orange">It has no token yet, so nobody can poll it.</Alert>}
      {undecidedEventId && (
        <Alert color="orange" title="The filter could not decide on an event, which was withheld">
          <div>{polling.undecidedError}</div>
          <To href={hrefOfId(undecidedEventId)}>See the event</To>
        </Alert>
      )}
      <Facts
        of={{
          'Last poll': lastPolledAt ? <Time at={lastPolledAt} /> : 'Never',
          'Read up to': lastEventId ? <To href={hrefOfId(lastEventId)}>{lastEventId}</To> : 'No event yet',
          'Which was published': lastEventAt && <Time at={lastEventAt} />,
          'Last caught up': caughtUpAt && <Time at={caughtUpAt} />,
        }}
      />
      <TextBlock
        label="Poll with curl"
        text={`curl -H "Authorization: Bearer $TOKEN" "${serverUrl('v1/poll?wait=25')}"`}
      />
      <Text size="sm" c="dimmed">
        Each answer has a <code>cursor</code>. Once its events are dealt with, add <code>&after=CURSOR</code> to the
        next call, which marks them as read.
      </Text>
    </Stack>
  );
}
