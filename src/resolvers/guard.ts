import {
  defaultFieldResolver,
  getNamedType,
  GraphQLError,
  isEnumType,
  isIntrospectionType,
  isObjectType,
  type GraphQLEnumType,
  type GraphQLField,
  type GraphQLFieldResolver,
  type GraphQLSchema,
} from 'graphql';
import { getMetadataStorage } from 'type-graphql';
import type { RequestContext } from '../api/index.ts';
import { badInput } from '../base/errors.ts';
import { MAX_NAME_CHARS } from '../base/limits.ts';
import { isStorable } from '../base/text.ts';

type Resolve = GraphQLFieldResolver<unknown, RequestContext>;

/** The path, within `value`, of the first text that Postgres would refuse or change. */
function unstorableIn(value: unknown): string | null {
  if (typeof value === 'string') return isStorable(value) ? null : '';
  if (typeof value !== 'object' || value === null) return null;
  for (const key in value) {
    const path = unstorableIn(value[key as keyof typeof value]);
    if (path !== null) return `${Array.isArray(value) ? `[${key}]` : `.${key}`}${path}`;
  }
  return null;
}

function checkingText(resolve: Resolve): Resolve {
  return (parent, args, context, info) => {
    const path = unstorableIn(args);
    if (path) throw badInput(path.slice(1), 'holds a NUL or half of a surrogate pair. Send valid Unicode text.');
    return resolve(parent, args, context, info);
  };
}

function counted(resolve: Resolve): Resolve {
  return (parent, args, context, info) => {
    const count = (text: unknown): unknown => {
      if (typeof text === 'string') context.answer?.addText(text);
      return text;
    };
    const value = resolve(parent, args, context, info);
    return value instanceof Promise ? value.then(count) : count(value);
  };
}

/** For a field whose resolver may do much at once. */
function throttledBefore(resolve: Resolve): Resolve {
  return async (parent, args, context, info) => {
    await context.quota.throttle.wait();
    return resolve(parent, args, context, info);
  };
}

/** For a field that leads to more fields. graphql would otherwise resolve those of all the rows of a batch in one go. */
function throttledAfter(resolve: Resolve): Resolve {
  return async (parent, args, context, info) => {
    const value = await resolve(parent, args, context, info);
    await context.quota.throttle.wait();
    return value;
  };
}

/** graphql takes whatever is given for an enum as a name that may be misspelt, however large it is. */
function refuseLongValues(type: GraphQLEnumType): void {
  const [parseValue, parseLiteral] = [type.parseValue.bind(type), type.parseLiteral.bind(type)];
  function check(chars: number): void {
    if (chars <= MAX_NAME_CHARS) return;
    const names = type.getValues().map(({ name }) => name);
    throw new GraphQLError(`Enum "${type.name}" has no such value. Give one of ${names.join(', ')}.`);
  }
  type.parseValue = (value): unknown => {
    check(JSON.stringify(value).length);
    return parseValue(value);
  };
  type.parseLiteral = (node, variables): unknown => {
    check(node.loc ? node.loc.end - node.loc.start : 0);
    return parseLiteral(node, variables);
  };
}

/** The fields of the type that have a `@FieldResolver`. */
function computedFieldsOf(typeName: string): Set<string> {
  const { fieldResolvers, objectTypes } = getMetadataStorage();
  const target = objectTypes.find(({ name }) => name === typeName)?.target;
  return new Set(fieldResolvers.filter((one) => one.getObjectType?.() === target).map(({ schemaName }) => schemaName));
}

/** Makes every resolver check the text of its arguments, count the text that it gives, and keep to its tenant's share of time. */
export function guard(schema: GraphQLSchema): GraphQLSchema {
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
  for (const type of Object.values(schema.getTypeMap()).filter(isObjectType)) {
    const computed = computedFieldsOf(type.name);
    for (const field of Object.values<GraphQLField<unknown, RequestContext>>(type.getFields())) {
      const step = field.subscribe ? 'subscribe' : 'resolve';
      if (field.args.length > 0) field[step] = checkingText(field[step]!);
      if (/^(String|JSONText)!?$/.test(String(field.type)))
        field.resolve = counted(field.resolve ?? defaultFieldResolver);
      const loadsObjects = computed.has(field.name) && !roots.includes(type) && isObjectType(getNamedType(field.type));
      if (loadsObjects || field.name === 'nodes') field.resolve = throttledAfter(field.resolve ?? defaultFieldResolver);
      if (type === schema.getQueryType()) field.resolve = throttledBefore(field.resolve!);
    }
  }
  for (const type of Object.values(schema.getTypeMap())) {
    if (isEnumType(type) && !isIntrospectionType(type)) refuseLongValues(type);
  }
  return schema;
}
