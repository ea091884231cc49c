import { graphql, type ResultOf } from '../api/graphql.ts';
import { useRead } from '../api/reading.ts';

const ReadyTransforms = graphql(`
  query ReadyTransforms {
    readyTransforms {
      name
      title
      description
      transform
    }
  }
`);

export function useReadyTransforms(): ResultOf<typeof ReadyTransforms>['readyTransforms'] {
  return useRead(ReadyTransforms, {}).data?.readyTransforms ?? [];
}
