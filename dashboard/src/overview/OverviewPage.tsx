import { Paper, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { SLOW_MS, useRead } from '../api/reading.ts';
import { useNarrowing } from '../portal/narrowing.ts';
import { Loaded } from '../ui/Loaded.tsx';
import { Page, Section } from '../ui/Page.tsx';
import { WebhookTable } from '../webhooks/WebhookTable.tsx';
import { Activity, SpanChoice } from './Activity.tsx';
import { FirstSteps } from './FirstSteps.tsx';

const Beginnings = graphql(`
  query Beginnings($showsEvents: Boolean!) {
    webhooks(first: 1) {
      nodes {
        tenantId
      }
    }
    events(first: 1) @include(if: $showsEvents) {
      nodes {
        id
      }
    }
  }
`);

const ALL_WELL = (
  <Paper p="md">
    <Text c="dimmed">No webhook is failing, disabled or held up by a service fault.</Text>
  </Paper>
);

export function OverviewPage(): ReactNode {
  const showsEvents = useNarrowing().shows('EVENTS');
  return (
    <Loaded query={useRead(Beginnings, { showsEvents }, { everyMs: SLOW_MS })}>
      {({ webhooks, events }) =>
        webhooks.nodes[0] && (!events || events.nodes[0]) ? (
          <Page title="Overview" actions={<SpanChoice />}>
            <Stack gap="sm">
              <Activity scope={{}} />
            </Stack>
            <Section title="Needs attention">
              <WebhookTable filter={{ needsAttention: true }} empty={ALL_WELL} />
            </Section>
          </Page>
        ) : (
          <Page title="Get started">
            <FirstSteps tenantId={webhooks.nodes[0]?.tenantId} />
          </Page>
        )
      }
    </Loaded>
  );
}
