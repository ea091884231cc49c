import { graphql, type ResultOf } from '../api/graphql.ts';

export const ListPolicies = graphql(`
  query Policies {
    policies {
      name
      version
      source
      selectable
      written
      definition
      problems
      schedule {
        elapsedSeconds
      }
    }
  }
`);

export type Policy = ResultOf<typeof ListPolicies>['policies'][number];

/** A draft, as the operations that try one take it. */
export interface DraftInput {
  name: string | null;
  definition: string;
}

export const SOURCES = { PRESET: 'Preset', CONFIG: 'Config file', SAVED: 'Saved' };
