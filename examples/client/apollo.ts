// Apollo Client against Hookwright: queries and mutations over HTTP, subscriptions over a WebSocket.
// npm install @apollo/client graphql graphql-ws rxjs
import { ApolloClient, ApolloLink, gql, HttpLink, InMemoryCache, type TypedDocumentNode } from '@apollo/client';
import { GraphQLWsLink } from '@apollo/client/link/subscriptions';
import { createClient } from 'graphql-ws';
import type { Schema } from 'hookwright/client';

type Delivery = Pick<Schema.Delivery, 'id' | 'eventType' | 'status' | 'attemptCount'>;
type Variables = { filter?: Schema.DeliveryFilter };

const FIELDS = gql`
  fragment Fields on Delivery {
    id
    eventType
    status
    attemptCount
  }
`;

export const DELIVERIES: TypedDocumentNode<{ deliveries: { nodes: Delivery[] } }, Variables> = gql`
  query Deliveries($filter: DeliveryFilter) {
    deliveries(filter: $filter) {
      nodes {
        ...Fields
      }
    }
  }
  ${FIELDS}
`;

/** Apollo's cache knows a delivery by its id, so each update also reaches every query that shows it. */
export const DELIVERY_UPDATED: TypedDocumentNode<{ deliveryUpdated: Delivery }, Variables> = gql`
  subscription DeliveryUpdated($filter: DeliveryFilter) {
    deliveryUpdated(filter: $filter) {
      ...Fields
    }
  }
  ${FIELDS}
`;

/**
 * In a page, use a key that is confined to the user's tenant, and put the page's origin in HOOKWRIGHT_CORS_ORIGINS.
 * Node 20 has no WebSocket, so there pass the one from the `ws` package.
 */
export function createApollo(url: string, key: string, webSocketImpl?: unknown): ApolloClient {
  const authorization = `Bearer ${key}`;
  const http = new HttpLink({ uri: `${url}/graphql`, headers: { authorization } });
  const socket = new GraphQLWsLink(
    createClient({ url: `${url.replace('http', 'ws')}/graphql`, connectionParams: { authorization }, webSocketImpl }),
  );
  const link = ApolloLink.split(({ operationType }) => operationType === 'subscription', socket, http);
  return new ApolloClient({ link, cache: new InMemoryCache() });
}
