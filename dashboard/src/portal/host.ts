/* Messages to and from the page that embeds the portal. */
import { useSyncExternalStore } from 'react';
import type { MessageToHost, MessageToPortal } from '../../../src/base/portal.ts';
import { brand } from './brand.ts';
import { isFramed } from './link.ts';

let hostOrigin: string | null = null;

/** Says nothing until a host has connected, and then only to that host's origin. */
export function tellHost(message: MessageToHost): void {
  if (hostOrigin) parent.postMessage(message, hostOrigin);
}

/** Hears only the page around this frame, and only if its origin may embed. Returns the function that stops this. */
export function onHostMessage(listener: (message: MessageToPortal, origin: string) => void): () => void {
  function onMessage({ source, origin, data }: MessageEvent): void {
    if (isFramed && source === parent && brand.embedOrigins.includes(origin) && data) listener(data, origin);
  }
  addEventListener('message', onMessage);
  return () => removeEventListener('message', onMessage);
}

// The host connects when the frame has loaded, which may be before anything is rendered.
onHostMessage(({ type }, origin) => {
  if (type === 'hookwright:connect') hostOrigin = origin;
});

export function useHasHost(): boolean {
  return useSyncExternalStore(onHostMessage, () => hostOrigin !== null);
}
