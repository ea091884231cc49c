/** The client for your own application, in Node or a browser. It loads no server code. */
export { Hookwright, type FeedOptions, type FeedPage } from './client.ts';
export { HookwrightError, type HookwrightErrorCode } from './errors.ts';
export type { CallOptions, HttpOptions as ClientOptions } from './http.ts';
export type { PolledEvent, PollOptions, PollPage } from './poll.ts';
export type { SubscribeOptions } from './socket.ts';
export type { NewEvent, Payload } from './events.ts';
export type { Attempt, Delivery, Event, Published, Webhook, WebhookWithSecret } from './generated/operations.ts';
export type * as Schema from './generated/schema.ts';
