import { Alert, Select } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { SLOW_MS, useRead } from '../api/reading.ts';
import { AskWhyNot, whyNotInWords } from '../deliveries/why-not.ts';
import { inWords } from '../text/format.ts';
import { hrefOfId, To } from '../ui/links.tsx';
import { Section } from '../ui/Page.tsx';
import { Problem } from '../ui/Problem.tsx';

const Candidates = graphql(`
  query TenantWebhooks($tenantId: ID!) {
    webhooks(filter: { tenantId: $tenantId }, first: 100) {
      nodes {
        id
        url
      }
    }
  }
`);

export function WhyNot({ eventId, tenantId }: { eventId: string; tenantId: string }): ReactNode {
  const [webhookId, setWebhookId] = useState<string | null>(null);
  const [search, setSearch] = useState('');
  const choices = (useRead(Candidates, { tenantId }).data?.webhooks.nodes ?? []).map(({ id, url }) => ({
    value: id,
    label: url,
  }));
  // Only the newest are listed, so any other can be pasted by its id.
  const pasted = search.trim();
  if (hrefOfId(pasted)?.startsWith('/webhooks/')) choices.splice(0, Infinity, { value: pasted, label: pasted });
  const { data, error, dataUpdatedAt } = useRead(
    AskWhyNot,
    { eventId, webhookId: webhookId ?? '' },
    { isEnabled: webhookId !== null, everyMs: SLOW_MS },
  );
  const answer = data?.whyNot;
  return (
    <Section title="Why has a webhook not received it?">
      <Select
        size="xs"
        maw={480}
        aria-label="Webhook"
        placeholder="Choose a webhook, or paste its id"
        searchable
        data={choices}
        value={webhookId}
        onChange={setWebhookId}
        onSearchChange={setSearch}
        nothingFoundMessage="No such webhook"
      />
      <Problem error={error} />
      {answer && (
        <Alert role="status" color={answer.reason === 'DELIVERED' ? 'teal' : undefined} title={inWords(answer.reason)}>
          {whyNotInWords(answer, dataUpdatedAt)}{' '}
          {answer.isInferred && "This is judged from the webhook's settings of today."}{' '}
          {answer.delivery && <To href={hrefOfId(answer.delivery.id)}>See the delivery</To>}
        </Alert>
      )}
    </Section>
  );
}
