import { describe, expect, test } from '@jest/globals';
import {
  buildSchema,
  isEnumType,
  isInputObjectType,
  isIntrospectionType,
  isObjectType,
  isSpecifiedScalarType,
  type GraphQLNamedType,
  type GraphQLSchema,
} from 'graphql';
import { getMetadataStorage } from 'type-graphql';
import { schema } from '../../src/resolvers/index.ts';

interface Part {
  name: string;
  description?: string | null;
}

/** The scopes in each `@Authorized`, by `Type.field`. */
type Permissions = Map<string, readonly unknown[]>;

function membersOf(type: GraphQLNamedType): readonly (Part & { args?: readonly Part[] })[] {
  if (isEnumType(type)) return type.getValues();
  return isObjectType(type) || isInputObjectType(type) ? Object.values<Part>(type.getFields()) : [];
}

/** Every type, field, argument and enum value, named by its path. */
function partsOf(schema: GraphQLSchema): Part[] {
  return Object.values(schema.getTypeMap())
    .filter((type) => !isIntrospectionType(type) && !isSpecifiedScalarType(type))
    .flatMap((type) => [
      type,
      ...membersOf(type).flatMap(({ name, description, args = [] }) => [
        { name: `${type.name}.${name}`, description },
        ...args.map((arg) => ({ name: `${type.name}.${name}(${arg.name})`, description: arg.description })),
      ]),
    ]);
}

function declaredPermissions(): Permissions {
  const { queries, mutations, subscriptions, fieldResolvers, objectTypes, authorizedFields } = getMetadataStorage();
  const handlers = [
    ...queries.map((handler) => ({ handler, type: 'Query' })),
    ...mutations.map((handler) => ({ handler, type: 'Mutation' })),
    ...subscriptions.map((handler) => ({ handler, type: 'Subscription' })),
    ...fieldResolvers.map((handler) => ({
      handler,
      type: objectTypes.find(({ target }) => target === handler.getObjectType?.())?.name,
    })),
  ];
  return new Map(
    handlers.flatMap(({ handler, type }) =>
      authorizedFields
        .filter(({ target, fieldName }) => target === handler.target && fieldName === handler.methodName)
        .map(({ roles }) => [`${type}.${handler.schemaName}`, roles] as const),
    ),
  );
}

function namesWhere(schema: GraphQLSchema, isWanted: (part: Part) => boolean): string[] {
  return partsOf(schema)
    .filter(isWanted)
    .map(({ name }) => name);
}

function undescribed(schema: GraphQLSchema): string[] {
  return namesWhere(schema, ({ description }) => !description?.trim());
}

function unauthorized(schema: GraphQLSchema, permissions: Permissions): string[] {
  return namesWhere(schema, ({ name }) => /^(Query|Mutation|Subscription)\.\w+$/.test(name) && !permissions.has(name));
}

function misdescribed(schema: GraphQLSchema, permissions: Permissions): string[] {
  return namesWhere(schema, ({ name, description }) => {
    const stated = [...(description ?? '').matchAll(/Needs ([A-Z_]+)\./g)].map(([, scope]) => scope);
    return stated.join() !== (permissions.get(name) ?? []).join();
  });
}

describe('the schema', () => {
  test('describes every type, field, argument and enum value', () => {
    expect(undescribed(schema)).toEqual([]);
  });

  test('has @Authorized on every operation', () => {
    expect(unauthorized(schema, declaredPermissions())).toEqual([]);
  });

  test('says "Needs SCOPE." exactly where @Authorized asks for that scope', () => {
    expect(misdescribed(schema, declaredPermissions())).toEqual([]);
  });
});

describe('in a schema that breaks them, the rules find', () => {
  const broken = buildSchema(`
    enum Colour { RED }
    "Described." input Filter { colour: Colour }
    "Described." type Query {
      "Needs ADMIN." right(filter: Filter): Int
      "Needs ADMIN." open: Int
      "Needs WEBHOOKS_READ." wrong: Int
      silent: Int
    }`);
  const permissions = new Map(['right', 'wrong', 'silent'].map((name) => [`Query.${name}`, ['ADMIN']]));

  test('what has no description', () => {
    expect(undescribed(broken)).toEqual([
      'Colour',
      'Colour.RED',
      'Filter.colour',
      'Query.right(filter)',
      'Query.silent',
    ]);
  });

  test('an operation with no permission', () => {
    expect(unauthorized(broken, permissions)).toEqual(['Query.open']);
  });

  test('a scope that is stated wrongly, or not at all', () => {
    expect(misdescribed(broken, permissions)).toEqual(['Query.open', 'Query.wrong', 'Query.silent']);
  });
});
