import {
  isObjectType,
  type GraphQLField,
  type GraphQLFieldResolver,
  type GraphQLObjectType,
  type GraphQLSchema,
} from 'graphql';
import type { RequestContext } from '../../api/index.ts';

export type Resolve = GraphQLFieldResolver<unknown, RequestContext>;

/** Every field of every object type, with the type that has it. */
export function fieldsOf(
  schema: GraphQLSchema,
): { type: GraphQLObjectType; field: GraphQLField<unknown, RequestContext> }[] {
  return Object.values(schema.getTypeMap())
    .filter(isObjectType)
    .flatMap((type) => Object.values(type.getFields()).map((field) => ({ type, field })));
}
