import type { ReactNode } from 'react';
import { useAccess } from '../api/access.ts';
import { scheduleInWords } from '../policies/schedule.ts';
import { inWords } from '../text/format.ts';
import { Id } from '../ui/Copy.tsx';
import { Facts } from '../ui/Facts.tsx';
import { PolicyLink, TenantLink } from '../ui/links.tsx';
import { Time } from '../ui/Time.tsx';
import { eventsInWords, type Webhook } from './webhook.ts';

export function WebhookFacts({ webhook }: { webhook: Webhook }): ReactNode {
  const { policy, format, maxConcurrency, ratePerSecond } = webhook;
  const limits = [maxConcurrency && `${maxConcurrency} at once`, ratePerSecond && `${ratePerSecond} a second`];
  return (
    <Facts
      of={{
        Id: <Id id={webhook.id} />,
        Tenant: useAccess().seesAllTenants && <TenantLink id={webhook.tenantId} />,
        Events: eventsInWords(webhook.subscribedEvents),
        Filter: webhook.filter && <code>{webhook.filter}</code>,
        Policy: (
          <>
            <PolicyLink name={policy.name} />: {scheduleInWords(policy.schedule)}
          </>
        ),
        Body: `${inWords(format)}${format === 'BATCH' ? ` of up to ${webhook.batchSize}` : ''}${webhook.ordered ? ', in order' : ''}`,
        Limits: limits.filter(Boolean).join(', '),
        Headers: webhook.headers.map(({ name }) => name).join(', '),
        'Emails for notices': webhook.notifyEmails.join(', '),
        Signer: webhook.signer,
        'Public key': webhook.publicKey && <Id id={webhook.publicKey} />,
        Added: <Time at={webhook.createdAt} />,
        Deleted: webhook.deletedAt && <Time at={webhook.deletedAt} />,
      }}
    />
  );
}
