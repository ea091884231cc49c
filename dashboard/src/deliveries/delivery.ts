import { graphql, type ResultOf } from '../api/graphql.ts';

export const ReadDelivery = graphql(`
  query Delivery($id: ID!) {
    delivery(id: $id) {
      id
      tenantId
      eventId
      eventType
      status
      cycle
      waitingFor
      createdAt
      finishedAt
      event {
        messageId
      }
      lastAttempt {
        id
      }
      webhook {
        id
        url
        status
        disabledBy
      }
    }
  }
`);

export type Delivery = NonNullable<ResultOf<typeof ReadDelivery>['delivery']>;
