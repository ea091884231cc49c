import { defaultFieldResolver, getNamedType, isObjectType, type GraphQLSchema } from 'graphql';
import { getMetadataStorage } from 'type-graphql';
import { fieldsOf, type Resolve } from './fields.ts';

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

function hasFieldResolver(typeName: string, fieldName: string): boolean {
  const { fieldResolvers, objectTypes } = getMetadataStorage();
  const target = objectTypes.find(({ name }) => name === typeName)?.target;
  return fieldResolvers.some((one) => one.schemaName === fieldName && one.getObjectType?.() === target);
}

/** Makes queries, and the fields that load objects, wait while their tenant is over its share of the process's time. */
export function throttleFields(schema: GraphQLSchema): void {
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];
  for (const { type, field } of fieldsOf(schema)) {
    const loadsObjects =
      !roots.includes(type) && isObjectType(getNamedType(field.type)) && hasFieldResolver(type.name, field.name);
    if (loadsObjects || field.name === 'nodes') field.resolve = throttledAfter(field.resolve ?? defaultFieldResolver);
    if (type === schema.getQueryType()) field.resolve = throttledBefore(field.resolve!);
  }
}
