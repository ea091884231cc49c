/** The client for your own application, in Node or a browser. It loads no server code. */
export { Hookwright } from './client.ts';
export { HookwrightError, type HookwrightErrorCode } from './errors.ts';
export type { CallOptions, HttpOptions as ClientOptions } from './http.ts';
export type { SubscribeOptions } from './socket.ts';
