import { Select, type SelectProps } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { graphql } from '../api/graphql.ts';
import { useRead } from '../api/reading.ts';
import { hrefOfId } from '../ui/links.tsx';

const Choices = graphql(`
  query WebhookChoices($tenantId: ID) {
    webhooks(filter: { tenantId: $tenantId }, first: 100) {
      nodes {
        id
        tenantId
        url
        description
      }
    }
  }
`);

/** Lists the newest webhooks of a tenant, or of all. Any other can be pasted by its id. */
export function WebhookSelect({ tenantId, ...props }: SelectProps & { tenantId: string | null }): ReactNode {
  const [search, setSearch] = useState('');
  const listed = (useRead(Choices, { tenantId }).data?.webhooks.nodes ?? []).map((webhook) => ({
    value: webhook.id,
    label: [webhook.url, webhook.description, !tenantId && webhook.tenantId].filter(Boolean).join(' · '),
  }));
  const pasted = search.trim();
  return (
    <Select
      placeholder="Choose a webhook, or paste its id"
      searchable
      data={hrefOfId(pasted)?.startsWith('/webhooks/') ? [pasted] : listed}
      onSearchChange={setSearch}
      nothingFoundMessage="No such webhook"
      {...props}
    />
  );
}
