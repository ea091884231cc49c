import { Alert, Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { useRead } from '../api/reading.ts';
import { request } from '../api/request.ts';
import { confirm, DialogForm } from '../ui/dialogs.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { TextBlock } from '../ui/TextBlock.tsx';

const Read = graphql(`
  query RefusedEvent($id: ID!) {
    refusedEvent(id: $id) {
      reason
      payload
    }
  }
`);

const Requeue = graphql(`
  mutation RequeueRefusedEvent($id: ID!) {
    requeueRefusedEvent(id: $id) {
      id
    }
  }
`);

const Discard = graphql(`
  mutation DiscardRefusedEvent($id: ID!) {
    discardRefusedEvent(id: $id) {
      id
    }
  }
`);

export function RefusedEvent({ id }: { id: string }): ReactNode {
  const discard = (): Promise<string> => request(Discard, { id }).then(() => 'Event discarded');
  return (
    <DialogForm action="Requeue" onSubmit={() => request(Requeue, { id }).then(() => 'Put back in the outbox')}>
      <Loaded query={useRead(Read, { id })}>
        {({ refusedEvent }) =>
          refusedEvent && (
            <>
              <Alert color="red">{refusedEvent.reason}</Alert>
              <TextBlock label="Payload" text={refusedEvent.payload} />
            </>
          )
        }
      </Loaded>
      <Button w="fit-content" onClick={() => confirm('Discard event', 'It is deleted for good.', discard)}>
        Discard
      </Button>
    </DialogForm>
  );
}
