import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { LockableField } from '../../../src/base/webhook-rules.ts';
import { useAccess } from '../api/access.ts';
import { scheduleInWords } from '../policies/schedule.ts';
import { inWords } from '../text/format.ts';
import { Id } from '../ui/Copy.tsx';
import { Facts } from '../ui/Facts.tsx';
import { PolicyLink, TenantLink } from '../ui/links.tsx';
import { TextBlock } from '../ui/TextBlock.tsx';
import { Time } from '../ui/Time.tsx';
import { Fold } from './Fold.tsx';
import { hasEnvelope } from './form/draft.ts';
import { applies, useMaySet } from './rules.ts';
import { useReadyTransforms } from './transforms.ts';
import { eventsInWords, type Webhook } from './webhook.ts';

function Body({ webhook: { format, batchSize, transform } }: { webhook: Webhook }): ReactNode {
  const ready = useReadyTransforms().find((each) => each.transform.trim() === transform?.trim());
  if (transform) return ready ? `${ready.title} message` : 'Made by a transform';
  if (format === 'BATCH') return `Batch of up to ${batchSize}`;
  return format === 'CLOUDEVENTS' ? 'CloudEvent' : inWords(format);
}

function Certificate({ subject, expiresAt }: { subject: string | null; expiresAt: string }): ReactNode {
  const hasExpired = new Date(expiresAt) <= new Date();
  return (
    <>
      <div>{subject}</div>
      <Text inherit c={hasExpired ? 'var(--mantine-color-red-light-color)' : undefined}>
        {hasExpired ? 'Expired' : 'Expires'} <Time at={expiresAt} />
      </Text>
    </>
  );
}

export function WebhookFacts({ webhook }: { webhook: Webhook }): ReactNode {
  const { policy, maxConcurrency, ratePerSecond, envelope, transform, metadata, destination, oauth2, tls } = webhook;
  const { seesAllTenants } = useAccess();
  const maySet = useMaySet();
  /** A tenant is not shown what the operator has locked. */
  const shows = (field: LockableField): boolean =>
    applies(field, destination?.use ?? '') && (seesAllTenants || maySet(field));
  const limits = [
    shows('maxConcurrency') && maxConcurrency && `${maxConcurrency} at once`,
    shows('ratePerSecond') && ratePerSecond && `${ratePerSecond} a second`,
    shows('ordered') && webhook.ordered && 'in order',
  ];
  const names = envelope && [envelope.id, envelope.type, envelope.timestamp, envelope.data].filter(Boolean);
  return (
    <>
      <Facts
        of={{
          Id: <Id id={webhook.id} />,
          Uid: shows('uid') && webhook.uid && <Id id={webhook.uid} />,
          Tenant: seesAllTenants && <TenantLink id={webhook.tenantId} />,
          Events: shows('subscribedEvents') && eventsInWords(webhook.subscribedEvents),
          Channels: shows('channels') && webhook.channels.join(', '),
          Filter: shows('filter') && webhook.filter && <code>{webhook.filter}</code>,
          Policy: shows('policy') && (
            <>
              <PolicyLink name={policy.name} />: {scheduleInWords(policy.schedule)}
            </>
          ),
          Body: shows(transform ? 'transform' : 'format') && <Body webhook={webhook} />,
          "Envelope's names": shows('envelope') && hasEnvelope(webhook) && names?.join(', '),
          Limits: limits.filter(Boolean).join(', '),
          Headers: shows('headers') && webhook.headers.map(({ name }) => name).join(', '),
          OAuth2: shows('oauth2') && oauth2 && `Tokens from ${oauth2.tokenUrl}`,
          'Client certificate': shows('tls') && tls?.expiresAt && (
            <Certificate subject={tls.subject} expiresAt={tls.expiresAt} />
          ),
          'Trusted authority': shows('tls') && tls?.trustedCaExpiresAt && (
            <Certificate subject={tls.trustedCaSubject} expiresAt={tls.trustedCaExpiresAt} />
          ),
          'Emails for notices': shows('notifyEmails') && webhook.notifyEmails.join(', '),
          Signer: shows('signer') && webhook.signer,
          'Public key': webhook.publicKey && <Id id={webhook.publicKey} />,
          Added: <Time at={webhook.createdAt} />,
          Deleted: webhook.deletedAt && <Time at={webhook.deletedAt} />,
        }}
      />
      <Fold title="More details">
        {!webhook.polling && destination?.options && (
          <TextBlock label="Destination's options" text={destination.options} startsIndented />
        )}
        {shows('transform') && transform && <TextBlock label="Transform" text={transform} />}
        {shows('metadata') && metadata && <TextBlock label="Metadata" text={metadata} startsIndented />}
      </Fold>
    </>
  );
}
