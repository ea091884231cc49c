import { graphql, type ResultOf } from '../api/graphql.ts';

export const ReadWebhook = graphql(`
  query Webhook($id: ID!) {
    webhook(id: $id) {
      id
      tenantId
      url
      description
      uid
      metadata
      channels
      transform
      envelope {
        id
        type
        timestamp
        data
      }
      destination {
        use
        options
      }
      oauth2 {
        tokenUrl
        clientId
        clientSecret
        scopes
        audience
      }
      tls {
        clientCertificate
        subject
        expiresAt
        trustedCa
        trustedCaSubject
        trustedCaExpiresAt
      }
      polling {
        hasToken
        lastPolledAt
        lastEventId
        lastEventAt
        caughtUpAt
        undecidedEventId
        undecidedError
      }
      status
      subscribedEvents
      filter
      format
      batchSize
      ordered
      maxConcurrency
      ratePerSecond
      notifyEmails
      signer
      publicKey
      policyName
      failingSince
      serviceFault
      disabledAt
      disabledBy
      disabledReason
      deletedAt
      createdAt
      headers {
        name
      }
      policy {
        name
        schedule {
          elapsedSeconds
        }
      }
    }
  }
`);

export type Webhook = NonNullable<ResultOf<typeof ReadWebhook>['webhook']>;

/** An enabled webhook that the service cannot send to must not look healthy. */
export function shownStatus({ status, serviceFault }: Pick<Webhook, 'status' | 'serviceFault'>): string {
  return serviceFault && (status === 'ACTIVE' || status === 'FAILING') ? 'SERVICE_FAULT' : status;
}

export function eventsInWords(patterns: string[]): string {
  return patterns.includes('*') ? 'All events' : patterns.join(', ');
}
