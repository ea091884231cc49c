import {
  getNamedType,
  isEnumType,
  isInputObjectType,
  isLeafType,
  isNonNullType,
  isObjectType,
  isListType,
  parse,
  print,
  type GraphQLField,
  type GraphQLInputType,
  type GraphQLOutputType,
} from 'graphql';

const PARTS_SHOWN = ['nodes', 'pageInfo'];
const BLANKS: Record<string, unknown> = { Int: 1, Float: 1, Boolean: false, JSONText: '{}', Duration: '1h' };

function selectionOf(output: GraphQLOutputType): string {
  const type = getNamedType(output);
  if (!isObjectType(type)) return '';
  const fields = Object.values(type.getFields())
    .filter((field) => isLeafType(getNamedType(field.type)) || PARTS_SHOWN.includes(field.name))
    .map((field) => field.name + selectionOf(field.type));
  return ` { ${fields.join(' ') || '__typename'} }`;
}

function blankOf(type: GraphQLInputType): unknown {
  if (isNonNullType(type)) return blankOf(type.ofType);
  if (isListType(type)) return [blankOf(type.ofType)];
  if (isEnumType(type)) return type.getValues()[0]?.name;
  if (isInputObjectType(type)) return blanksOf(Object.values(type.getFields()));
  return type.name === 'DateTime' ? new Date() : (BLANKS[type.name] ?? '');
}

function blanksOf(inputs: readonly { name: string; type: GraphQLInputType; defaultValue: unknown }[]): object {
  const required = inputs.filter(({ type, defaultValue }) => isNonNullType(type) && defaultValue === undefined);
  return Object.fromEntries(required.map(({ name, type }) => [name, blankOf(type)]));
}

/** An operation to start from, with a blank for everything that it requires. */
export function exampleOf(kind: string, field: GraphQLField<unknown, unknown>): { query: string; variables: string } {
  const blanks = blanksOf(field.args);
  const args = field.args.filter(({ name }) => name in blanks);
  const listed = (parts: string[]): string => (parts.length > 0 ? `(${parts.join()})` : '');
  const declared = listed(args.map(({ name, type }) => `$${name}: ${type}`));
  const passed = listed(args.map(({ name }) => `${name}: $${name}`));
  const query = print(parse(`${kind} ${declared} { ${field.name}${passed}${selectionOf(field.type)} }`));
  return { query, variables: JSON.stringify(blanks, null, 2) };
}
