import {
  getNamedType,
  getNullableType,
  isEnumType,
  isListType,
  type GraphQLInputObjectType,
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

function parse(name: string, type: GraphQLLeafType, text: string): unknown {
  if (checkText(name, text, MAX_VALUE_CHARS).trim() === '')
    throw badInput(name, 'is empty. Give a value, or leave it out.');
  try {
    return type.parseValue(typed(type, text));
  } catch (error) {
    const values = isEnumType(type) && type.getValues().map((value) => value.name);
    throw badInput(name, values ? `is "${text}". Give one or more of ${values.join(', ')}.` : messageOf(error));
  }
}

/** Reads a GraphQL filter from query parameters. A list is written with commas, or by repeating its parameter. */
export function filterFrom(query: QueryParameters, filterType: GraphQLInputObjectType): object {
  const fields = new Map(Object.entries(filterType.getFields()));
  const entries = Object.entries(query).map(([name, given]) => {
    const field = fields.get(name);
    if (!field) throw badInput(name, `is not a filter of this log. Use ${[...fields.keys()].join(', ')}.`);
    const type = getNamedType(field.type) as GraphQLLeafType;
    if (isListType(getNullableType(field.type))) {
      return [name, [given].flat().flatMap((text) => text.split(',').map((item) => parse(name, type, item)))];
    }
    if (Array.isArray(given)) throw badInput(name, 'is given more than once. Give one value.');
    return [name, parse(name, type, given)];
  });
  return Object.fromEntries(entries) as object;
}
