import { isIPv4 } from 'node:net';

/** By the name alone, with no lookup. An IPv6 address has no brackets. */
export function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '::1' || (isIPv4(host) && host.startsWith('127.'));
}
