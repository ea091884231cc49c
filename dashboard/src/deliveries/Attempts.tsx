import { Button, Grid, Group, NavLink, Paper, Text } from '@mantine/core';
import { useDidUpdate } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { graphql } from '../api/graphql.ts';
import { PageEnd } from '../api/paging.ts';
import { useRead } from '../api/reading.ts';
import { formatLatency, withLocalTimes } from '../text/format.ts';
import { Empty } from '../ui/Empty.tsx';
import { To } from '../ui/links.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Section } from '../ui/Page.tsx';
import { HttpStatus, Status } from '../ui/Status.tsx';
import { Time } from '../ui/Time.tsx';
import { AttemptFields, isOverHttp, madeRequest, titleOf, type Attempt } from './attempt.ts';
import type { Delivery } from './delivery.ts';
import { Exchange } from './Exchange.tsx';

const ListAttempts = graphql(
  `
    query Attempts($id: ID!, $after: String) {
      delivery(id: $id) {
        attempts(first: 12, after: $after) {
          nodes {
            ...Attempt
          }
          pageInfo {
            ...PageEnd
          }
        }
      }
    }
  `,
  [AttemptFields, PageEnd],
);

function Step({ attempt, isOpen, onOpen }: { attempt: Attempt; isOpen: boolean; onOpen: () => void }): ReactNode {
  const isSent = madeRequest(attempt);
  return (
    <NavLink
      component="button"
      className="step"
      aria-pressed={isOpen}
      onClick={onOpen}
      label={
        <Group gap="xs">
          <Text inherit fw={500} flex={1}>
            {titleOf(attempt)}
          </Text>
          {isSent &&
            (isOverHttp(attempt) ? (
              <HttpStatus code={attempt.responseStatus} />
            ) : (
              <Status of={attempt.errorCode ? 'FAILED' : 'ACKNOWLEDGED'} />
            ))}
        </Group>
      }
      description={
        <>
          <Time at={attempt.createdAt} /> {isSent && `· ${formatLatency(attempt.latencyMs)}`}
          <br />
          {withLocalTimes(attempt.decision.reason)}
        </>
      }
    />
  );
}

export function Attempts({ delivery }: { delivery: Delivery }): ReactNode {
  const [after, setAfter] = useState<string | null>(null);
  const [params, setParams] = useSearchParams();
  const chosenId = params.get('attempt');
  const query = useRead(ListAttempts, { id: delivery.id, after });
  // The attempt that a link names may be on an older page.
  const page = query.data?.delivery?.attempts;
  if (chosenId && page?.pageInfo.hasNextPage && !page.nodes.some(({ id }) => id === chosenId))
    setAfter(page.pageInfo.endCursor);
  function turnTo(cursor: string | null): void {
    setParams({}, { replace: true });
    setAfter(cursor);
  }
  // Bodies can be large, so they are read again only when there is a new attempt.
  useDidUpdate(() => void query.refetch(), [delivery.lastAttempt?.id]);
  return (
    <Loaded query={query}>
      {(data) => {
        const { nodes = [], pageInfo } = data.delivery?.attempts ?? {};
        const open = nodes.find(({ id }) => id === chosenId) ?? nodes[0];
        if (!open) {
          return (
            <Empty title="No attempts yet">
              Each request and response will appear here. <To href={`/events/${delivery.eventId}`}>See the payload</To>.
            </Empty>
          );
        }
        return (
          <Grid gap="lg">
            <Grid.Col span={{ base: 12, md: 4 }}>
              <Section
                title="Attempts"
                actions={
                  <>
                    {after && <Button onClick={() => turnTo(null)}>Newest</Button>}
                    {pageInfo?.hasNextPage && <Button onClick={() => turnTo(pageInfo.endCursor)}>Older</Button>}
                  </>
                }
              >
                <Paper className="table">
                  {nodes.map((attempt) => (
                    <Step
                      key={attempt.id}
                      attempt={attempt}
                      isOpen={attempt === open}
                      onOpen={() => setParams({ attempt: attempt.id }, { replace: true })}
                    />
                  ))}
                </Paper>
              </Section>
            </Grid.Col>
            <Grid.Col span={{ base: 12, md: 8 }}>
              <Exchange key={open.id} attempt={open} />
            </Grid.Col>
          </Grid>
        );
      }}
    </Loaded>
  );
}
