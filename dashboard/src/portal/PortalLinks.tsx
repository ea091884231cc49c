import { Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { PORTAL_ACTIONS, type PortalAction } from '../../../src/base/portal.ts';
import { graphql } from '../api/graphql.ts';
import { PageEnd, useList } from '../api/paging.ts';
import { request } from '../api/request.ts';
import { countOf, formatTime, NONE } from '../text/format.ts';
import { PagedTable } from '../ui/DataTable.tsx';
import { confirm } from '../ui/dialogs.tsx';
import { Empty } from '../ui/Empty.tsx';
import { Time } from '../ui/Time.tsx';
import { ACTIONS, SECTIONS } from './words.ts';

const ListLinks = graphql(
  `
    query PortalLinks($tenantId: ID!, $after: String) {
      page: portalLinks(tenantId: $tenantId, after: $after) {
        nodes {
          id
          hidden
          allowed
          createdAt
          expiresAt
        }
        pageInfo {
          ...PageEnd
        }
      }
    }
  `,
  [PageEnd],
);

const EndLink = graphql(`
  mutation EndPortalLink($id: ID!) {
    revokeApiKey(id: $id) {
      id
    }
  }
`);

const EndLinks = graphql(`
  mutation EndPortalLinks($tenantId: ID!) {
    revokePortalLinks(tenantId: $tenantId)
  }
`);

const STILL = 'Your app can still make new links.';

function allowedInWords(allowed: PortalAction[]): string {
  if (allowed.length === PORTAL_ACTIONS.length) return 'Everything';
  return allowed.map((action) => ACTIONS[action]).join(', ') || 'Read-only';
}

function EndButton({ id, createdAt }: { id: string; createdAt: string }): ReactNode {
  const end = (): Promise<string> => request(EndLink, { id }).then(() => 'Link ended');
  return (
    <Button
      size="compact-xs"
      aria-label={`End the link of ${formatTime(createdAt)}`}
      onClick={() => confirm('End link', `Any page that is open with it closes. ${STILL}`, end)}
    >
      End
    </Button>
  );
}

/** For the operator: the links of a tenant that still work. */
export function PortalLinks({ tenantId }: { tenantId: string }): ReactNode {
  const list = useList(ListLinks, { tenantId });
  const endAll = async (): Promise<string> =>
    `${countOf((await request(EndLinks, { tenantId })).revokePortalLinks, 'link')} ended`;
  return (
    <>
      {list.query.data?.page.nodes[0] && (
        <Group justify="space-between">
          <Text c="dimmed">The links that work now.</Text>
          <Button onClick={() => confirm('End all links', `This tenant's open portals close. ${STILL}`, endAll)}>
            End all
          </Button>
        </Group>
      )}
      <PagedTable
        list={list}
        empty={<Empty title="No link works now">Links are listed here until they expire or are ended.</Empty>}
        columns={[
          { title: 'Made', width: 144, cell: ({ createdAt }) => <Time at={createdAt} /> },
          { title: 'Allows', cell: ({ allowed }) => allowedInWords(allowed) },
          { title: 'Hides', from: 'md', cell: ({ hidden }) => hidden.map((name) => SECTIONS[name]).join(', ') || NONE },
          { title: 'Expires', width: 144, from: 'sm', folds: true, cell: ({ expiresAt }) => <Time at={expiresAt} /> },
          { title: 'Access', width: 80, cell: (link) => <EndButton {...link} /> },
        ]}
      />
    </>
  );
}
