import { getNamedType, isObjectType } from 'graphql';
import { schema } from '../../src/resolvers/index.ts';
import { OPERATIONS, selectionOf } from '../resolvers/documents.ts';
import { Api, ApiError } from '../support/api.ts';
import type { Reading } from './fixture.ts';

/** What another list holds too, and what a later version may work out differently from the same data. */
const LEFT_OUT =
  /\.(deliveries|lastAttempt|policy|endCursor|series|secondsLeft)$|^Delivery\.attempts$|^Policy\.(schedule|definition|version)$/;

/** A query for every stored field of an operation. Of the objects that it refers to, it asks only for the id. */
export function queryOf(name: string, args = ''): string {
  const type = getNamedType(OPERATIONS[name]!.field.type);
  const others = Object.values(schema.getTypeMap())
    .filter(isObjectType)
    .filter((other) => other.name !== type.name.replace('Connection', ''));
  const selection = selectionOf(type, (field) => !LEFT_OUT.test(field), new Set(others));
  return `{ ${name}${args && `(${args})`} ${selection.replaceAll('__typename ', '')} }`;
}

export async function read(admin: Api, { token, cookie, query }: Omit<Reading, 'answer'>): Promise<unknown> {
  try {
    return await (token ? new Api(admin.url, token, cookie ? { cookie } : {}) : admin).call(query);
  } catch (error) {
    if (token && error instanceof ApiError) return error.code;
    throw error;
  }
}
