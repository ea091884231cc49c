import {
  coerceInputValue,
  getNamedType,
  getNullableType,
  isEnumType,
  isListType,
  type GraphQLInputObjectType,
  type GraphQLInputType,
  type GraphQLLeafType,
} from 'graphql';
import { badInput, messageOf } from '../base/errors.ts';
import { checkText } from '../base/text.ts';

const MAX_VALUE_CHARS = 1000;

export type QueryParameters = Record<string, string | string[]>;

/** The value that GraphQL would have been given as a variable. */
function typed(type: GraphQLLeafType, text: string): unknown {
  const word = text.trim().toUpperCase();
  if (isEnumType(type)) return word;
  if (type.name === 'Int') return /^-?\d+$/.test(word) ? Number(word) : text;
  if (type.name === 'Boolean') return word === 'TRUE' || (word === 'FALSE' ? false : text);
  // The + of an offset that was not escaped arrives as a space.
  return type.name === 'DateTime' ? word.replace(/(:\d\d(?:\.\d+)?) (\d\d:\d\d)$/, '$1+$2') : text;
}

function checked(name: string, type: GraphQLLeafType, text: string): unknown {
  if (checkText(name, text, MAX_VALUE_CHARS).trim() === '')
    throw badInput(name, 'is empty. Give a value, or leave it out.');
  try {
    const value = typed(type, text);
    type.parseValue(value);
    return value;
  } catch (error) {
    const values = isEnumType(type) && type.getValues().map((value) => value.name);
    throw badInput(name, values ? `is "${text}". Give one or more of ${values.join(', ')}.` : messageOf(error));
  }
}

/** Reads query parameters as GraphQL variables. A list is written with commas, or by repeating its parameter. */
export function variablesFrom(
  query: QueryParameters,
  fields: readonly { name: string; type: GraphQLInputType }[],
  kind = 'parameter of this route',
): Record<string, unknown> {
  const variables: Record<string, unknown> = {};
  for (const [name, given] of Object.entries(query)) {
    const field = fields.find((one) => one.name === name);
    if (!field) {
      const names = fields.map((one) => one.name).join(', ');
      throw badInput(name, `is not a ${kind}. ${names ? `Use ${names}.` : 'It takes none in the URL.'}`);
    }
    const type = getNamedType(field.type) as GraphQLLeafType;
    if (isListType(getNullableType(field.type))) {
      variables[name] = [given].flat().flatMap((text) => text.split(',').map((item) => checked(name, type, item)));
    } else if (Array.isArray(given)) throw badInput(name, 'is given more than once. Give one value.');
    else variables[name] = checked(name, type, given);
  }
  return variables;
}

/** Reads a GraphQL filter from query parameters, as a resolver would get it. */
export function filterFrom(
  query: QueryParameters,
  filterType: GraphQLInputObjectType,
  kind = 'filter of this log',
): object {
  const variables = variablesFrom(query, Object.values(filterType.getFields()), kind);
  return coerceInputValue(variables, filterType) as object;
}
