import type { UseQueryResult } from '@tanstack/react-query';
import { graphql, type ResultOf } from '../api/graphql.ts';
import { SLOW_MS, useRead } from '../api/reading.ts';

const ReadSettings = graphql(`
  query Settings {
    settings {
      isPaused
      defaultPolicy
    }
  }
`);

export function useSettings(): UseQueryResult<ResultOf<typeof ReadSettings>> {
  return useRead(ReadSettings, {}, { everyMs: SLOW_MS });
}
