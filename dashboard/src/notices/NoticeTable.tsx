import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAccess } from '../api/access.ts';
import { graphql, type Named, type ResultOf } from '../api/graphql.ts';
import { PageEnd, useList } from '../api/paging.ts';
import { inWords, withLocalTimes, withoutScheme } from '../text/format.ts';
import { PagedTable } from '../ui/DataTable.tsx';
import { Empty } from '../ui/Empty.tsx';
import { UnlessFiltered } from '../ui/filters.tsx';
import { tenantColumn, To } from '../ui/links.tsx';
import { Status } from '../ui/Status.tsx';
import { Time } from '../ui/Time.tsx';

const ListNotices = graphql(
  `
    query Notices($filter: NoticeFilter, $after: String) {
      page: notices(filter: $filter, after: $after) {
        nodes {
          id
          kind
          message
          tenantId
          createdAt
          whyNotMailed
          webhook {
            id
            url
          }
          emails {
            address
            status
            error
          }
        }
        pageInfo {
          ...PageEnd
        }
      }
    }
  `,
  [PageEnd],
);

type Notice = ResultOf<typeof ListNotices>['page']['nodes'][number];

const UNMAILED: Record<Named<'WhyNotMailed'>, string> = {
  NO_MAIL_SERVER: 'Not mailed: the service has no mail server.',
  NO_RECIPIENT: 'Not mailed: there was no address to send it to.',
};

function Message({
  notice: { kind, message, webhook, emails, whyNotMailed, createdAt },
}: {
  notice: Notice;
}): ReactNode {
  return (
    <>
      <div>{webhook && <To href={`/webhooks/${webhook.id}`}>{withoutScheme(webhook.url)}</To>}</div>
      {withLocalTimes(message)}
      <Text size="xs" c="dimmed" hiddenFrom="sm">
        {inWords(kind)} · <Time at={createdAt} />
      </Text>
      {whyNotMailed && (
        <Text size="xs" c="dimmed">
          {UNMAILED[whyNotMailed]}
        </Text>
      )}
      {emails.map(({ address, status, error }, index) => (
        <Text key={index} size="xs" c="dimmed">
          Email to {address ?? 'a contact'}: {inWords(status).toLowerCase()} {error && `(${error})`}
        </Text>
      ))}
    </>
  );
}

export function NoticeTable({ filter }: { filter: Named<'NoticeFilter'> }): ReactNode {
  const { seesAllTenants } = useAccess();
  return (
    <PagedTable
      list={useList(ListNotices, { filter })}
      columns={[
        { title: 'Kind', width: 184, from: 'sm', cell: ({ kind }) => <Status of={kind} /> },
        { title: 'Notice', wraps: true, cell: (notice) => <Message notice={notice} /> },
        seesAllTenants && !filter.webhookId && tenantColumn,
        { title: 'Raised', width: 144, from: 'sm', cell: ({ createdAt }) => <Time at={createdAt} /> },
      ]}
      empty={
        <UnlessFiltered>
          <Empty title="No notices">
            One is raised when a webhook keeps failing, is disabled or recovers, or its filter cannot decide. To get
            them by email, add addresses to the webhook.
          </Empty>
        </UnlessFiltered>
      }
    />
  );
}
