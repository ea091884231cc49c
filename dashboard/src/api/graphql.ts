import { initGraphQLTada } from 'gql.tada';
// `npm run typecheck` makes this file from schema.graphql.
import type { introspection } from './schema.d.ts';

export const graphql = initGraphQLTada<{
  introspection: introspection;
  disableMasking: true;
  scalars: { ID: string; DateTime: string; Duration: string; JSONText: string };
}>();

export type { ResultOf, TadaDocumentNode as Operation, VariablesOf } from 'gql.tada';

/** An enum or input type of the schema, by name. */
export type Named<Name extends Parameters<typeof graphql.scalar>[0]> = ReturnType<typeof graphql.scalar<Name>>;
