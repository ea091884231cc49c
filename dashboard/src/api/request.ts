import { print } from 'graphql';
import type { Operation } from './graphql.ts';
import { currentToken, serverUrl } from './session.ts';

export class ApiError extends Error {
  constructor(
    message: string,
    readonly code: string,
  ) {
    super(message);
  }
}

interface Answer<Data> {
  data?: Data;
  errors?: { message: string; extensions?: { code?: string } }[];
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof ApiError && error.code === code;
}

/** A GET, or a POST of `body` as JSON. */
export async function callServer(path: string, body?: object, key = currentToken()): Promise<Response> {
  try {
    return await fetch(serverUrl(path), {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
  } catch {
    throw new ApiError('The server cannot be reached. Check your connection, and that it is running.', 'UNAVAILABLE');
  }
}

/** Rejects with the first error of the answer. */
export async function dataOf<Data>(response: Response): Promise<Data> {
  const { data, errors }: Answer<Data> = await response.json().catch(() => ({}));
  if (errors?.[0]) throw new ApiError(errors[0].message, errors[0].extensions?.code ?? 'BAD_REQUEST');
  if (!data) throw new ApiError(`The server answered with status ${response.status}. Try again.`, 'UNAVAILABLE');
  return data;
}

export async function request<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  key?: string,
): Promise<Data> {
  return dataOf(await callServer('graphql', { query: print(operation), variables }, key));
}
