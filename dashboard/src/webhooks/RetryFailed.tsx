import { Button, List, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { graphql, type ResultOf } from '../api/graphql.ts';
import { useRead } from '../api/reading.ts';
import { request } from '../api/request.ts';
import { countOf, formatCount } from '../text/format.ts';
import { openDialog } from '../ui/dialogs.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { TimeInput } from '../ui/TimeInput.tsx';
import { EnablingForm } from './enabling.tsx';
import { Recover } from './Recover.tsx';
import { ReadWebhook } from './webhook.ts';

const Preview = graphql(`
  query RetryFailedPreview($webhookId: ID!, $since: DateTime) {
    preview: retryFailedPreview(webhookId: $webhookId, since: $since) {
      retried
      beforeSince
      beforeResendWindow
      sentAgain
      filteredOut
    }
  }
`);

const Retry = graphql(`
  mutation RetryFailed($webhookId: ID!, $since: DateTime) {
    retryFailed(webhookId: $webhookId, since: $since) {
      retried
    }
  }
`);

const LEFT_OUT = [
  ['beforeSince', 'failed before the time that you chose'],
  ['beforeResendWindow', 'failed longer ago than the policy allows for a retry'],
  ['sentAgain', 'whose event has been sent again since'],
  ['filteredOut', 'that the filter does not accept'],
] as const;

function Counts({ preview }: ResultOf<typeof Preview>): ReactNode {
  const reasons = LEFT_OUT.filter(([name]) => preview[name] > 0);
  return (
    <div role="status">
      <Text fw={500}>{countOf(preview.retried, 'delivery', 'deliveries')} would be retried.</Text>
      <List size="sm">
        {reasons.map(([name, words]) => (
          <List.Item key={name}>
            Left out: {formatCount(preview[name])} {words}.
          </List.Item>
        ))}
      </List>
    </div>
  );
}

export function RetryFailed({ webhookId }: { webhookId: string }): ReactNode {
  const [since, setSince] = useState<string>();
  const query = useRead(Preview, { webhookId, since });
  const preview = query.data?.preview;
  const webhook = useRead(ReadWebhook, { id: webhookId }).data?.webhook;
  async function retry(): Promise<string> {
    const { retryFailed } = await request(Retry, { webhookId, since });
    return `Retrying ${countOf(retryFailed.retried, 'delivery', 'deliveries')}`;
  }
  return (
    <EnablingForm
      webhookId={webhookId}
      action="Retry"
      onSubmit={retry}
      isDisabled={!query.isFetchedAfterMount || !preview?.retried}
    >
      <Text c="dimmed">
        Each starts again from attempt 1. Where the filter could not decide, it is asked again as it is now.
      </Text>
      <TimeInput label="Only those that failed since" name="since" value={since} onChange={setSince} />
      <Loaded query={query}>{(data) => <Counts {...data} />}</Loaded>
      {webhook && preview && preview.beforeResendWindow + preview.beforeSince > 0 && (
        <Button w="fit-content" onClick={() => openDialog('Recover missed events', <Recover webhook={webhook} />)}>
          Recover the older ones
        </Button>
      )}
    </EnablingForm>
  );
}
