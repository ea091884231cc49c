import { getNamedType, isObjectType, type GraphQLField, type GraphQLNamedType, type GraphQLObjectType } from 'graphql';
import { schema } from '../../src/resolvers/index.ts';

export type Field = GraphQLField<unknown, unknown>;
/** Takes a name such as `Event.payload`. */
export type Wanted = (name: string) => boolean;

const ROOTS = {
  query: schema.getQueryType()!,
  mutation: schema.getMutationType()!,
  subscription: schema.getSubscriptionType()!,
};

/** Every operation of the schema, by name. */
export const OPERATIONS = Object.fromEntries(
  Object.entries(ROOTS).flatMap(([kind, root]) =>
    Object.values(root.getFields()).map((field) => [field.name, { kind, field: field as Field }]),
  ),
);

/**
 * Selects every wanted field that can be reached from the type. A type is spelled out where it is first met, and has
 * only its id after that. `seen` collects the types.
 */
export function selectionOf(type: GraphQLNamedType, wanted: Wanted, seen = new Set<GraphQLObjectType>()): string {
  if (!isObjectType(type)) return '';
  if (seen.has(type) && 'id' in type.getFields()) return '{ id }';
  seen.add(type);
  const fields = Object.values(type.getFields())
    .filter(({ name }) => wanted(`${type.name}.${name}`))
    .map(({ name, type, args }) => {
      const page = args.some((arg) => arg.name === 'first') ? '(first: 3)' : '';
      return `${name}${page} ${selectionOf(getNamedType(type), wanted, seen)}`.trim();
    });
  return `{ __typename ${fields.join(' ')} }`;
}

/** The operation, with a variable for each of the given arguments. */
export function documentOf(name: string, args: object, wanted: Wanted): string {
  const { kind, field } = OPERATIONS[name]!;
  const given = field.args.filter((arg) => arg.name in args);
  const list = (items: string[]) => (items.length > 0 ? `(${items.join(', ')})` : '');
  const variables = list(given.map((arg) => `$${arg.name}: ${arg.type}`));
  const values = list(given.map((arg) => `${arg.name}: $${arg.name}`));
  return `${kind} ${variables} { ${name}${values} ${selectionOf(getNamedType(field.type), wanted)} }`;
}
