import {
  getNamedType,
  Kind,
  print,
  separateOperations,
  stripIgnoredCharacters,
  typeFromAST,
  validate,
  type DocumentNode,
  type FieldNode,
  type GraphQLInputType,
  type GraphQLObjectType,
  type GraphQLSchema,
  type OperationDefinitionNode,
  type SelectionSetNode,
} from 'graphql';
import { inputMember, outputName, typeText } from './types.ts';

const PREFIX = 'Schema.';

function fieldType(parent: GraphQLObjectType, { name, selectionSet }: FieldNode): string {
  const { type } = parent.getFields()[name.value]!;
  if (!selectionSet) return typeText(type, (named) => outputName(named, PREFIX));
  return typeText(type, () => selectionType(getNamedType(type) as GraphQLObjectType, selectionSet));
}

/** Leaves are picked from the schema's type, which keeps their descriptions in an editor. */
function selectionType(type: GraphQLObjectType, { selections }: SelectionSetNode): string {
  const fields = selections.filter((selection) => selection.kind === Kind.FIELD);
  const leaves = fields.filter((field) => !field.selectionSet).map(({ name }) => `'${name.value}'`);
  const objects = fields
    .filter((field) => field.selectionSet)
    .map((field) => `${field.name.value}: ${fieldType(type, field)}`);
  return [
    ...selections.filter((selection) => selection.kind === Kind.FRAGMENT_SPREAD).map(({ name }) => name.value),
    leaves.length > 0 && `Pick<${PREFIX}${type.name}, ${leaves.join(' | ')}>`,
    objects.length > 0 && `{ ${objects.join('; ')} }`,
  ]
    .filter(Boolean)
    .join(' & ');
}

/** An operation has one top-level field, whose value is its result. */
function operationMember(schema: GraphQLSchema, operation: OperationDefinitionNode): string {
  const variables = (operation.variableDefinitions ?? []).map(({ variable, type, defaultValue }) =>
    inputMember(variable.name.value, typeFromAST(schema, type) as GraphQLInputType, Boolean(defaultValue), PREFIX),
  );
  const result = fieldType(schema.getRootType(operation.operation)!, operation.selectionSet.selections[0] as FieldNode);
  return `${operation.name!.value}: { variables: { ${variables.join(' ')} }; result: ${result} };`;
}

/** A type for each fragment, and the types and text of each operation. */
export function printOperations(schema: GraphQLSchema, document: DocumentNode): string {
  const [error] = validate(schema, document);
  if (error) throw error;
  const fragments = document.definitions
    .filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION)
    .map(({ name, typeCondition, selectionSet }) => {
      const type = schema.getType(typeCondition.name.value) as GraphQLObjectType;
      return `export type ${name.value} = ${selectionType(type, selectionSet)};`;
    });
  const operations = document.definitions
    .filter((definition) => definition.kind === Kind.OPERATION_DEFINITION)
    .map((operation) => operationMember(schema, operation));
  const texts = Object.entries(separateOperations(document)).map(
    ([name, separate]) => `${name}: ${JSON.stringify(stripIgnoredCharacters(print(operationFirst(separate))))},`,
  );
  return [
    `import type * as Schema from './schema.ts';`,
    ...fragments,
    `export interface Operations {\n${operations.join('\n')}\n}`,
    `export const DOCUMENTS: Record<keyof Operations, string> = {\n${texts.join('\n')}\n};`,
  ].join('\n\n');
}

/** The client tells a query, which it may repeat, by its first word. */
function operationFirst(document: DocumentNode): DocumentNode {
  const isFragment = ({ kind }: { kind: Kind }): number => Number(kind === Kind.FRAGMENT_DEFINITION);
  return { ...document, definitions: document.definitions.toSorted((a, b) => isFragment(a) - isFragment(b)) };
}
