import type { Api } from '../../support/api.ts';

export interface Options {
  /** Text and bytes are sent as they are, anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

/** Calls a route, such as `GET /v1/webhooks`, with the key of `api`. */
export async function send({ url, token }: Api, route: string, { body, headers }: Options = {}) {
  const [method, path] = route.split(' ');
  const isRaw = typeof body === 'string' || Buffer.isBuffer(body);
  const response = await fetch(`${url}${path}`, {
    method,
    headers: { authorization: `Bearer ${token}`, ...headers },
    body: isRaw ? (body as string) : JSON.stringify(body),
  });
  const text = await response.text();
  const json = JSON.parse(text);
  const [error] = json.errors ?? [];
  return { status: response.status, text, json, code: error?.extensions.code, message: error?.message };
}
