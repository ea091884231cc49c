import { print } from 'graphql';
import type { Operation } from './graphql.ts';
import { currentToken, serverUrl } from './session.ts';

export class ApiError extends Error {
  constructor(
    message: string,
    readonly code: string,
    /** The path of the input at fault, if one is. */
    readonly field?: string,
  ) {
    super(message);
  }
}

interface Answer<Data> {
  data?: Data;
  errors?: { message: string; extensions?: { code?: string; field?: string } }[];
}

/** A mistake that the app finds itself, in the form in which the server would report it. */
export function badField(field: string, problem: string): ApiError {
  return new ApiError(`${field}: ${problem}`, 'BAD_USER_INPUT', field);
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof ApiError && error.code === code;
}

async function send(path: string, options: RequestInit): Promise<Response> {
  try {
    return await fetch(serverUrl(path), options);
  } catch {
    throw new ApiError('The server cannot be reached. Check your connection, and that it is running.', 'UNAVAILABLE');
  }
}

/** A GET, or a POST of `body` as JSON. */
export function callServer(path: string, body?: object, key = currentToken(), signal?: AbortSignal): Promise<Response> {
  return send(path, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
    signal,
  });
}

/** A route of sign-in, which takes no key. */
export async function callAuth<Data>(method: 'GET' | 'POST', path: string): Promise<Data> {
  const response = await send(`auth/${path}`, { method });
  return response.ok ? response.json() : dataOf(response);
}

/** Rejects with the first error of the answer. */
export async function dataOf<Data>(response: Response): Promise<Data> {
  const { data, errors }: Answer<Data> = await response.json().catch(() => ({}));
  const [error] = errors ?? [];
  if (error) throw new ApiError(error.message, error.extensions?.code ?? 'BAD_REQUEST', error.extensions?.field);
  if (!data) throw new ApiError(`The server answered with status ${response.status}. Try again.`, 'UNAVAILABLE');
  return data;
}

export async function request<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  key?: string,
  signal?: AbortSignal,
): Promise<Data> {
  return dataOf(await callServer('graphql', { query: print(operation), variables }, key, signal));
}
