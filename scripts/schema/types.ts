import {
  isEnumType,
  isInputObjectType,
  isListType,
  isNonNullType,
  isObjectType,
  isScalarType,
  type GraphQLInputType,
  type GraphQLNamedType,
  type GraphQLSchema,
  type GraphQLType,
} from 'graphql';

/** Our own scalars all travel as text. */
const SCALARS: Record<string, string> = { Int: 'number', Float: 'number', Boolean: 'boolean' };

/** The TypeScript for a GraphQL type, given that for the named type inside it. */
export function typeText(type: GraphQLType, nameOf: (type: GraphQLNamedType) => string): string {
  const inner = isNonNullType(type) ? type.ofType : type;
  const text = isListType(inner) ? `(${typeText(inner.ofType, nameOf)})[]` : nameOf(inner as GraphQLNamedType);
  return isNonNullType(type) ? text : `${text} | null`;
}

export function outputName(type: GraphQLNamedType, prefix = ''): string {
  return isScalarType(type) ? (SCALARS[type.name] ?? 'string') : prefix + type.name;
}

export function inputMember(name: string, type: GraphQLInputType, hasDefault: boolean, prefix = ''): string {
  const text = typeText(type, (named) => (named.name === 'DateTime' ? 'string | Date' : outputName(named, prefix)));
  return `${name}${isNonNullType(type) && !hasDefault ? '' : '?'}: ${text};`;
}

function documented({ description }: { description?: string | null }, code: string): string {
  return description ? `/** ${description.replaceAll('*/', '*\\/')} */\n${code}` : code;
}

function declaration(type: GraphQLNamedType): string {
  if (isEnumType(type)) {
    const values = type.getValues().map(({ name }) => `'${name}'`);
    return `export type ${type.name} = ${values.join(' | ')};`;
  }
  if (!isInputObjectType(type) && !isObjectType(type)) throw new Error(`${type.name} is of a kind with no mapping.`);
  const members = isInputObjectType(type)
    ? Object.values(type.getFields()).map((field) =>
        documented(field, inputMember(field.name, field.type, field.defaultValue !== undefined)),
      )
    : Object.values(type.getFields()).map((field) =>
        documented(field, `${field.name}: ${typeText(field.type, outputName)};`),
      );
  return `export interface ${type.name} {\n${members.join('\n')}\n}`;
}

/** A TypeScript type for each type of the schema. */
export function printTypes(schema: GraphQLSchema): string {
  return Object.values(schema.getTypeMap())
    .filter((type) => !isScalarType(type) && !type.name.startsWith('__'))
    .sort((a, b) => a.name.localeCompare(b.name, 'en'))
    .map((type) => documented(type, declaration(type)))
    .join('\n\n');
}
