import {
  getNamedType,
  getNullableType,
  GraphQLID,
  isInputObjectType,
  isObjectType,
  type GraphQLArgument,
  type GraphQLField,
  type GraphQLInputField,
  type GraphQLInputObjectType,
  type GraphQLObjectType,
} from 'graphql';
import { membersOf } from '../../base/event-lines.ts';
import { schema } from '../../resolvers/index.ts';
import { JSONText } from '../../schema/scalars.ts';
import { RawJson } from '../json-stream.ts';

/* How the GraphQL schema's inputs and objects look over plain HTTP. A new field shows here with no edit. */

export type Field = GraphQLField<unknown, unknown>;
export type Parameter = GraphQLArgument | GraphQLInputField;

/** An input object, such as `filter`, stands for its fields. */
export function parametersOf(argument: GraphQLArgument): Parameter[] {
  const type = getNullableType(argument.type);
  return isInputObjectType(type) ? Object.values(type.getFields()) : [argument];
}

/**
 * Replaces each plain JSON value that `values` has for a JSONText with its own text in `json`, from which they were
 * parsed, so that no number is rounded. As in GraphQL, a string already holds JSON text.
 */
export function takeJsonAsWritten(type: GraphQLInputObjectType, json: string, values: Record<string, unknown>): void {
  const fields = type.getFields();
  for (const [name, written] of new Map(membersOf(json))) {
    const inner = getNullableType(fields[name]?.type);
    if (inner === JSONText && !/^("|null$)/.test(written)) values[name] = written;
    else if (isInputObjectType(inner) && written.startsWith('{'))
      takeJsonAsWritten(inner, written, values[name] as Record<string, unknown>);
  }
}

function hasId(type: GraphQLObjectType): boolean {
  // An envelope's `id` is the name of a field.
  return getNamedType(type.getFields().id?.type) === GraphQLID;
}

/** Whether the field leads to a record of its own, as a delivery's `webhook` does and a webhook's `headers` do not. */
function isLink(field: Field): boolean {
  const type = getNamedType(field.type);
  const queries = Object.values(schema.getQueryType()!.getFields());
  return isObjectType(type) && (hasId(type) || queries.some((query) => getNamedType(query.type) === type));
}

/** A record is shown with all its own values, and without the records that it links to. */
export function shownFields(type: GraphQLObjectType): Field[] {
  return Object.values(type.getFields()).filter((field) => field.args.length === 0 && !(hasId(type) && isLink(field)));
}

export function selectionOf({ type }: Field): string {
  const named = getNamedType(type);
  if (!isObjectType(named)) return '';
  return `{ ${shownFields(named)
    .map((field) => field.name + selectionOf(field))
    .join(' ')} }`;
}

/** Makes each JSONText in the field's result a plain JSON value. Objects are changed in place. */
export function withPlainJson(field: Field, value: unknown): unknown {
  if (value == null) return value;
  if (Array.isArray(value)) return value.map((item) => withPlainJson(field, item));
  const type = getNamedType(field.type);
  if (type === JSONText) return new RawJson(value as string);
  if (!isObjectType(type)) return value;
  const [fields, object] = [type.getFields(), value as Record<string, unknown>];
  for (const name in object) object[name] = withPlainJson(fields[name]!, object[name]);
  return object;
}
