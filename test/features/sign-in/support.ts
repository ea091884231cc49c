import { createClient } from 'graphql-ws';
import { WebSocket } from 'ws';

export type Headers = Record<string, string>;

export function cookiesOf(response: Response) {
  return response.headers.getSetCookie().map((line) => line.split(';')[0]!);
}

export async function begin(serviceUrl: string, returnTo = '/') {
  const response = await fetch(`${serviceUrl}/auth/sign-in?returnTo=${encodeURIComponent(returnTo)}`, {
    method: 'POST',
  });
  const { url, token } = (await response.json()) as { url: string; token: string };
  return { url, token, cookie: cookiesOf(response)[0]! };
}

/** Does at the provider what a browser would. Returns the query with which it is sent back. */
export async function logIn(authorizationUrl: string, account: string) {
  const jar: string[] = [];
  async function step(url: string, body?: URLSearchParams) {
    const options = { method: body ? 'POST' : 'GET', body, headers: { cookie: jar.join('; ') } };
    const response = await fetch(url, { ...options, redirect: 'manual' });
    jar.push(...cookiesOf(response));
    return new URL(response.headers.get('location')!, url).href;
  }
  const resume = await step(await step(authorizationUrl), new URLSearchParams({ account }));
  return new URL(await step(resume)).search;
}

export function comeBack(serviceUrl: string, query: string, cookie: string) {
  return fetch(`${serviceUrl}/auth/callback${query}`, { headers: { cookie }, redirect: 'manual' });
}

/** The whole flow. `headers` are those of the dashboard's requests afterwards. */
export async function signIn(serviceUrl: string, account: string, returnTo?: string) {
  const { url, token, cookie } = await begin(serviceUrl, returnTo);
  const response = await comeBack(serviceUrl, await logIn(url, account), cookie);
  return {
    response,
    location: response.headers.get('location'),
    headers: { authorization: `Bearer ${token}`, cookie: cookiesOf(response)[0] ?? '' },
  };
}

export async function ask(serviceUrl: string, headers: Headers, query = '{ me { id name person scopes } }') {
  const response = await fetch(`${serviceUrl}/graphql`, {
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/json' },
    body: JSON.stringify({ query }),
  });
  return { status: response.status, ...JSON.parse(await response.text()) };
}

export function openSocket(serviceUrl: string, { authorization, ...headers }: Headers) {
  return createClient({
    url: `${serviceUrl.replace('http', 'ws')}/graphql`,
    webSocketImpl: class extends WebSocket {
      constructor(url: string, protocol: string) {
        super(url, protocol, { headers });
      }
    },
    connectionParams: { authorization },
    retryAttempts: 0,
  });
}
