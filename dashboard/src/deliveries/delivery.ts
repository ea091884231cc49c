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
      nextAttemptAt
      createdAt
      finishedAt
      lastAttempt {
        id
      }
      webhook {
        id
        url
        status
        disabledBy
        serviceFault
      }
    }
  }
`);

export type Delivery = NonNullable<ResultOf<typeof ReadDelivery>['delivery']>;
