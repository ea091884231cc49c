import { z } from 'zod';
import { hostOf } from '../../transport/url.ts';
import type { Server } from '../module.ts';

const HOST_AND_PORT = /^(\[[\da-f:.]+\]|[^\s:/?#@\\]+)(?::(\d{1,5}))?$/i;

function isServer(text: string): boolean {
  const url = HOST_AND_PORT.test(text) ? URL.parse(`http://${text}`) : null;
  return url !== null && url.port !== '0';
}

/** `host` or `host:port`. */
export const server = z
  .string()
  .trim()
  .max(260)
  .refine(isServer, 'must be a host with an optional port, such as broker.example.com:9093, and no scheme or login');

export const tls = z.boolean().default(true).describe("Connects with TLS, and verifies the broker's certificate.");

/** The host is spelt as in an HTTP URL, so that one server has one address. */
export function parseServer(text: string, isTls: boolean, defaultPort: number): Server & { authority: string } {
  const url = new URL(`http://${text}`);
  const port = Number(HOST_AND_PORT.exec(text)![2] ?? defaultPort);
  return { host: hostOf(url), port, isTls, authority: `${url.hostname}:${port}` };
}
