import { Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { useRead } from '../api/reading.ts';
import { request } from '../api/request.ts';
import { countOf } from '../text/format.ts';
import { Loaded } from '../ui/Loaded.tsx';
import { TimeInput } from '../ui/TimeInput.tsx';
import { EnablingForm } from './enabling.tsx';

const SomeFailed = graphql(`
  query SomeFailed($webhookId: ID!) {
    deliveries(filter: { webhookId: $webhookId, status: [FAILED] }, first: 100) {
      nodes {
        id
      }
      pageInfo {
        hasNextPage
      }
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

export function RetryFailed({ webhookId }: { webhookId: string }): ReactNode {
  const [since, setSince] = useState<string>();
  const failed = useRead(SomeFailed, { webhookId });
  async function retry(): Promise<string> {
    const { retryFailed } = await request(Retry, { webhookId, since });
    return `Retrying ${countOf(retryFailed.retried, 'delivery', 'deliveries')}`;
  }
  return (
    <EnablingForm
      webhookId={webhookId}
      action="Retry"
      onSubmit={retry}
      isDisabled={!failed.data?.deliveries.nodes.length}
    >
      <Loaded query={failed}>
        {({ deliveries: { nodes, pageInfo } }) => (
          <Text fw={500}>
            {pageInfo.hasNextPage && 'More than '}
            {countOf(nodes.length, 'delivery has', 'deliveries have')} failed for good.
          </Text>
        )}
      </Loaded>
      <Text c="dimmed">
        Each that its policy still allows starts again from attempt 1. Where the filter could not decide, it is asked
        again as it is now.
      </Text>
      <TimeInput label="Only those that failed since" value={since} onChange={setSince} />
    </EnablingForm>
  );
}
