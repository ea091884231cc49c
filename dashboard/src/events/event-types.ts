import { graphql, type ResultOf } from '../api/graphql.ts';
import { useRead } from '../api/reading.ts';
import { useNarrowing } from '../portal/narrowing.ts';

export const ListEventTypes = graphql(`
  query EventTypes {
    eventTypes {
      name
      description
      example
      schema
      restricted
      deprecated
      updatedAt
    }
  }
`);

export type EventType = ResultOf<typeof ListEventTypes>['eventTypes'][number];

export function useEventTypes(): EventType[] {
  return useRead(ListEventTypes, {}, { isEnabled: useNarrowing().shows('EVENT_TYPES') }).data?.eventTypes ?? [];
}
