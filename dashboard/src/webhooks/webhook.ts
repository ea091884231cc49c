import { graphql, type ResultOf } from '../api/graphql.ts';

export const ReadWebhook = graphql(`
  query Webhook($id: ID!) {
    webhook(id: $id) {
      id
      tenantId
      url
      description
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

export function eventsInWords(patterns: string[]): string {
  return patterns.includes('*') ? 'All events' : patterns.join(', ');
}
