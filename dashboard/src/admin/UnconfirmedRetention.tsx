import { Alert, Button, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { useRead } from '../api/reading.ts';
import { request } from '../api/request.ts';
import { confirm } from '../ui/dialogs.tsx';

const Read = graphql(`
  query UnconfirmedRetention {
    settings {
      unconfirmedRetention
    }
  }
`);

const Confirm = graphql(`
  mutation ConfirmRetention {
    confirmRetention(confirmDeletion: true)
  }
`);

const confirmRetention = (): Promise<string> => request(Confirm, {}).then(() => 'The shorter retention is in force');

/** Read apart from the other settings, which are polled: this one counts rows. */
export function UnconfirmedRetention(): ReactNode {
  const deletion = useRead(Read, {}).data?.settings.unconfirmedRetention;
  if (!deletion) return null;
  return (
    <Alert color="orange" title="The config file shortens retention">
      <Text inherit mb="xs">
        {deletion} The longer retention stays in force until you confirm.
      </Text>
      <Button onClick={() => confirm('Shorten retention', `${deletion} This cannot be undone.`, confirmRetention)}>
        Confirm
      </Button>
    </Alert>
  );
}
