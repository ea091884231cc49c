import { Extensions, FieldResolver, Mutation, Query, Subscription } from 'type-graphql';
import type { TypeThunk } from '../schema/fields.ts';
import type { Call, Scope } from '../services/call.ts';

/* Decorators that cannot be used without a description and, for an operation, a permission. `guard` enforces it. */

export type Permission = Scope | 'ANY_KEY';

function permitted(
  permission: Permission,
  description: string,
  decorator: (text: string) => MethodDecorator,
): MethodDecorator {
  return (target, name, descriptor) => {
    decorator(permission === 'ANY_KEY' ? description : `${description} Needs ${permission}.`)(target, name, descriptor);
    Extensions({ permission })(target, name, descriptor);
  };
}

export function Reads(permission: Permission, type: TypeThunk, description: string): MethodDecorator {
  return permitted(permission, description, (text) => Query(type, { description: text }));
}

/** A query that answers null for what is missing or belongs to another tenant. */
export function Finds(permission: Permission, type: TypeThunk, description: string): MethodDecorator {
  return permitted(permission, description, (text) => Query(type, { description: text, nullable: true }));
}

export function Changes(permission: Permission, type: TypeThunk, description: string): MethodDecorator {
  return permitted(permission, description, (text) => Mutation(type, { description: text }));
}

export function Watches<Args>(
  permission: Permission,
  type: TypeThunk,
  description: string,
  watch: (call: Call, args: Args) => AsyncIterable<unknown>,
): MethodDecorator {
  return permitted(permission, `${description} It ends with UPDATES_MISSED if it may have missed one.`, (text) =>
    Subscription(type, { description: text, subscribe: ({ context, args }) => watch(context as Call, args as Args) }),
  );
}

/** A computed field. It needs a permission only if its parent can be reached with a lesser one. */
export function Gives(type: TypeThunk, description: string, permission: Permission = 'ANY_KEY'): MethodDecorator {
  return permitted(permission, description, (text) => FieldResolver(type, { description: text }));
}

export function MayGive(type: TypeThunk, description: string, permission: Permission = 'ANY_KEY'): MethodDecorator {
  return permitted(permission, description, (text) => FieldResolver(type, { description: text, nullable: true }));
}
