import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAccess } from '../api/access.ts';
import { graphql, type ResultOf } from '../api/graphql.ts';
import { PageEnd, useList } from '../api/paging.ts';
import { request } from '../api/request.ts';
import { PagedTable } from '../ui/DataTable.tsx';
import { confirm, openDialog } from '../ui/dialogs.tsx';
import { tenantColumn } from '../ui/links.tsx';
import { Page } from '../ui/Page.tsx';
import { Status } from '../ui/Status.tsx';
import { Time } from '../ui/Time.tsx';
import { CreateKey, SCOPES } from './CreateKey.tsx';

const ListKeys = graphql(
  `
    query Keys($after: String) {
      page: apiKeys(after: $after) {
        nodes {
          id
          name
          person
          scopes
          tenantId
          expiresAt
          revokedAt
          createdAt
        }
        pageInfo {
          ...PageEnd
        }
      }
    }
  `,
  [PageEnd],
);

const Revoke = graphql(`
  mutation RevokeKey($id: ID!) {
    revokeApiKey(id: $id) {
      id
    }
  }
`);

function KeyState({
  apiKey: { id, name, revokedAt, expiresAt },
}: {
  apiKey: ResultOf<typeof ListKeys>['page']['nodes'][number];
}): ReactNode {
  const isOwn = useAccess().key.id === id;
  if (revokedAt) return <Status of="REVOKED" />;
  if (expiresAt && Date.parse(expiresAt) <= Date.now()) return <Status of="EXPIRED" />;
  const consequence = `"${name}" and its portal links stop working at once.${isOwn ? ' You are signed in with it.' : ''}`;
  const revoke = (): Promise<string> => request(Revoke, { id }).then(() => 'Key revoked');
  return (
    <Button size="compact-xs" aria-label={`Revoke ${name}`} onClick={() => confirm('Revoke key', consequence, revoke)}>
      Revoke
    </Button>
  );
}

export function KeysPage(): ReactNode {
  return (
    <Page
      title="API keys"
      about="Give each app a key of its own, with only the scopes that it needs."
      actions={
        <Button variant="filled" onClick={() => openDialog('Create an API key', <CreateKey />)}>
          Create key
        </Button>
      }
    >
      <PagedTable
        list={useList(ListKeys, {})}
        columns={[
          {
            title: 'Name',
            cell: ({ name, person }) =>
              person ? (
                <>
                  {name} <Status of="SESSION" />
                </>
              ) : (
                name
              ),
          },
          {
            title: 'Scopes',
            from: 'sm',
            folds: true,
            cell: ({ scopes }) => scopes.map((scope) => SCOPES[scope].label).join(', '),
          },
          { ...tenantColumn, cell: ({ tenantId }) => tenantId ?? 'All' },
          { title: 'Created', width: 144, from: 'sm', folds: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
          {
            title: 'Expires',
            width: 144,
            from: 'md',
            folds: true,
            cell: ({ expiresAt }) => (expiresAt ? <Time at={expiresAt} /> : 'Never'),
          },
          { title: 'Access', width: 92, cell: (apiKey) => <KeyState apiKey={apiKey} /> },
        ]}
      />
    </Page>
  );
}
