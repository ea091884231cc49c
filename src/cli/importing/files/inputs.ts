import { closest, distance } from 'fastest-levenshtein';
import {
  assertInputObjectType,
  buildClientSchema,
  getIntrospectionQuery,
  getNullableType,
  isEnumType,
  isInputObjectType,
  isListType,
  isRequiredInputField,
  type GraphQLInputObjectType,
  type GraphQLInputType,
  type IntrospectionQuery,
} from 'graphql';
import { badInput, Refusal } from '../../../base/errors.ts';
import type { Hookwright } from '../../../client/index.ts';
import type { Problem } from '../state.ts';
import { parseJson } from './json.ts';
import { readHeaders, readLeaf, readList } from './spellings.ts';
import { isFields, jsonOf, type Value } from './values.ts';

/* Turns what a file holds into the API's inputs. The service's own schema says which fields there are. */

export async function fetchInputTypes(client: Hookwright): Promise<(name: string) => GraphQLInputObjectType> {
  const schema = buildClientSchema(
    await client.request<IntrospectionQuery>(getIntrospectionQuery({ descriptions: false })),
  );
  return (name) => assertInputObjectType(schema.getType(name));
}

const simplified = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

/** The one of `names` that is meant, so that `Tenant ID` and `tenant_id` are `tenantId`. */
export function findName(names: string[], given: string): string | undefined {
  return names.includes(given) ? given : names.find((name) => simplified(name) === simplified(given));
}

export function unknownName(names: string[], given: string, path = ''): Refusal {
  const near = closest(given, names);
  const cure = distance(given, near) <= 2 ? `Did you mean ${near}?` : `Remove it, or use one of ${names.join(', ')}.`;
  return badInput(path + given, `is not a field. ${cure}`);
}

function readValue(field: string, declared: GraphQLInputType, value: Value): unknown {
  const type = getNullableType(declared);
  if (value === null) {
    if (type === declared) return null;
    throw badInput(field, 'is empty. Give a value.');
  }
  if (isListType(type)) {
    const isHeaders = String(type.ofType) === 'HeaderInput!';
    const items = isHeaders ? readHeaders(field, value) : readList(field, value);
    return items.map((item, index) => readValue(`${field}[${index}]`, type.ofType, item));
  }
  if (isInputObjectType(type))
    return readInput(type, typeof value === 'string' ? parseJson(field, value) : value, field);
  // As in the API, a string holds JSON text.
  if (type.name === 'JSONText') return typeof value === 'string' ? readLeaf(field, type.name, value) : jsonOf(value);
  if (!isEnumType(type)) return readLeaf(field, type.name, value);
  const choices = type.getValues().map(({ name }) => name);
  const choice = typeof value === 'string' && findName(choices, value);
  if (choice) return choice;
  throw badInput(field, `must be one of ${choices.join(', ')}.`);
}

export function readInput<Input>(type: GraphQLInputObjectType, value: Value, field?: string): Input {
  const fields = type.getFields();
  const names = Object.keys(fields);
  const path = field ? `${field}.` : '';
  if (!isFields(value))
    throw badInput(field ?? 'entry', `must be an object with fields such as ${names.slice(0, 3).join(', ')}.`);
  const input: Record<string, unknown> = {};
  for (const [given, member] of Object.entries(value)) {
    const name = findName(names, given);
    if (!name) throw unknownName(names, given, path);
    if (name in input) throw badInput(path + name, 'is given twice. Keep one.');
    input[name] = readValue(path + name, fields[name]!.type, member);
  }
  const missing = names.find((name) => !(name in input) && isRequiredInputField(fields[name]!));
  if (missing) throw badInput(path + missing, 'is missing. Give a value.');
  return input as Input;
}

/** A list of the one result of `read`. If that refuses, an empty list, and the refusal joins the problems. */
export function attempt<Result>(problems: Problem[], origin: string, read: () => Result): Result[] {
  try {
    return [read()];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    problems.push({ origin, message: error.message });
    return [];
  }
}
