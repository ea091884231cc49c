import { Alert, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { graphql, type ResultOf } from '../api/graphql.ts';
import { request } from '../api/request.ts';
import { EventFields } from '../events/EventFields.tsx';
import { formatLatency } from '../text/format.ts';
import { DialogForm } from '../ui/dialogs.tsx';
import { TextBlock } from '../ui/TextBlock.tsx';

const Send = graphql(`
  mutation SendTest($webhookId: ID!, $type: String, $payload: JSONText) {
    sendTest(webhookId: $webhookId, type: $type, payload: $payload) {
      isSuccessful
      responseStatus
      responseBody
      error
      latencyMs
    }
  }
`);

export function SendTest({ webhookId }: { webhookId: string }): ReactNode {
  const [event, setEvent] = useState({ type: 'hookwright.test', payload: '{"test":true}' });
  const [result, setResult] = useState<ResultOf<typeof Send>['sendTest']>();
  async function send(): Promise<void> {
    setResult(undefined);
    setResult((await request(Send, { webhookId, ...event })).sendTest);
  }
  return (
    <DialogForm action="Send" onSubmit={send} staysOpen>
      <Text c="dimmed">One signed request. It is not retried, and does not appear among the deliveries.</Text>
      <EventFields value={event} onChange={setEvent} />
      {result && (
        <Alert
          color={result.isSuccessful ? 'teal' : 'red'}
          title={`${result.responseStatus ? `HTTP ${result.responseStatus}` : 'No response'} after ${formatLatency(result.latencyMs)}`}
        >
          {result.error}
        </Alert>
      )}
      {result?.responseBody && <TextBlock label="Response body" text={result.responseBody} />}
    </DialogForm>
  );
}
