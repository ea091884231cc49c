import { Api, onlyField } from './api.ts';
import { jsonTextOf, toInput, uniqueKey, type NewEvent, type Payload } from './events.ts';
import {
  DOCUMENTS,
  type Attempt,
  type Delivery,
  type Event,
  type Operations,
  type Published,
  type Webhook,
  type WebhookWithSecret,
} from './generated/operations.ts';
import type * as Schema from './generated/schema.ts';
import { sleep, type CallOptions } from './http.ts';
import { pollPath, type PollOptions, type PollPage } from './poll.ts';
import type { SubscribeOptions } from './socket.ts';

type Name = keyof Operations;
type Variables<N extends Name> = Operations[N]['variables'];
/** An operation has one top-level field, whose value is its result. */
type Result<N extends Name> = Operations[N]['data'][keyof Operations[N]['data']];

export interface FeedOptions extends CallOptions {
  filter?: Schema.EventFeedFilter;
  /** The `cursor` of the last page that you dealt with. Default: from the oldest event. */
  after?: string | null;
  /** Given, the feed does not end when it has caught up, and looks for more this often. */
  pollMs?: number;
}

export interface FeedPage {
  events: Event[];
  /** Store it once you have dealt with `events`. */
  cursor: string;
}

/** A client for one service and one key. Every method rejects with a `HookwrightError`. */
export class Hookwright extends Api {
  /** Resolves once the event is durably stored. It gets an idempotency key unless it has that or a message id, so retries are safe. */
  async publish(event: NewEvent, options?: CallOptions): Promise<Published> {
    return this.repeat('publish', { input: toInput(event, uniqueKey()) }, options);
  }

  /** Up to 1,000 events, all or none. The results keep their order. */
  async publishBatch(events: NewEvent[], options?: CallOptions): Promise<Published[]> {
    const key = uniqueKey();
    const inputs = events.map((event, index) => toInput(event, `${key}-${index}`, `inputs[${index}].`));
    return this.repeat('publishBatch', { inputs }, options);
  }

  webhook(id: string): Promise<Webhook | null> {
    return this.call('webhook', { id });
  }

  event(id: string): Promise<Event | null> {
    return this.call('event', { id });
  }

  delivery(id: string): Promise<Delivery | null> {
    return this.call('delivery', { id });
  }

  /** Like every list, newest first and fetched a page at a time. */
  webhooks(filter?: Schema.WebhookFilter, options?: CallOptions): AsyncGenerator<Webhook> {
    return this.paginate(DOCUMENTS.webhooks, { filter }, options);
  }

  events(filter?: Schema.EventFilter, options?: CallOptions): AsyncGenerator<Event> {
    return this.paginate(DOCUMENTS.events, { filter }, options);
  }

  deliveries(filter?: Schema.DeliveryFilter, options?: CallOptions): AsyncGenerator<Delivery> {
    return this.paginate(DOCUMENTS.deliveries, { filter }, options);
  }

  attempts(filter?: Schema.AttemptFilter, options?: CallOptions): AsyncGenerator<Attempt> {
    return this.paginate(DOCUMENTS.attempts, { filter }, options);
  }

  /** Every event, oldest first and with none skipped, in pages that are never empty. */
  async *eventFeed({ filter, after, pollMs, signal }: FeedOptions = {}): AsyncGenerator<FeedPage> {
    for (;;) {
      const { nodes, pageInfo } = await this.call('eventFeed', { filter, after }, { signal });
      after = pageInfo.endCursor!;
      if (nodes.length > 0) yield { events: nodes, cursor: after };
      if (pageInfo.hasNextPage) continue;
      if (pollMs === undefined) return;
      await sleep(pollMs, signal);
    }
  }

  /**
   * For a client whose `key` is a poll token: that webhook's events, until the loop ends or `signal` aborts. Asking for
   * the next page acknowledges the last.
   */
  async *poll({ after, since, signal }: PollOptions = {}): AsyncGenerator<PollPage> {
    for (;;) {
      const path = pollPath({ after, since }, this.http.timeoutMs);
      const page = await this.http.retrying(() => this.http.getJson<PollPage>(path, { signal }), true, { signal });
      after = page.cursor;
      if (page.events.length + page.undecided.length > 0) yield page;
    }
  }

  /** Issues a poll webhook's token. Any earlier one stops at once. */
  async rotatePollToken(webhookId: string): Promise<string> {
    const query = 'mutation ($webhookId: ID!) { rotatePollToken(webhookId: $webhookId) { token } }';
    return onlyField<{ token: string }>(await this.request(query, { webhookId })).token;
  }

  /** Why the webhook has not received the event. Null if either is unknown. */
  whyNot(webhookId: string, eventId: string): Promise<Result<'whyNot'>> {
    return this.call('whyNot', { webhookId, eventId });
  }

  createWebhook(input: Schema.CreateWebhookInput): Promise<WebhookWithSecret> {
    return this.call('createWebhook', { input });
  }

  /** Creates the webhook with this `uid`, or updates it. A field left out is kept. */
  upsertWebhook(input: Schema.CreateWebhookInput & { uid: string }): Promise<Result<'upsertWebhook'>> {
    return this.call('upsertWebhook', { input });
  }

  /** Up to 1,000, all or none. It resolves also if some are refused, so check `applied`. */
  upsertWebhooks(
    inputs: Schema.CreateWebhookInput[],
    options: Omit<Variables<'upsertWebhooks'>, 'inputs'> = {},
  ): Promise<Result<'upsertWebhooks'>> {
    return this.call('upsertWebhooks', { inputs, ...options });
  }

  /** A field left out is kept, and null restores its default. */
  updateWebhook(id: string, input: Schema.UpdateWebhookInput): Promise<Webhook> {
    return this.call('updateWebhook', { id, input });
  }

  deleteWebhook(id: string): Promise<Webhook> {
    return this.call('deleteWebhook', { id });
  }

  enable(webhookId: string): Promise<Webhook> {
    return this.call('enable', { webhookId });
  }

  disable(webhookId: string): Promise<Webhook> {
    return this.call('disable', { webhookId });
  }

  /** Both secrets sign until `overlap`, such as `1h`, has passed. Default: 24 hours. */
  rotateSecret(webhookId: string, options: { overlap?: string; secret?: string } = {}): Promise<WebhookWithSecret> {
    return this.call('rotateSecret', { webhookId, ...options });
  }

  async sendTest(webhookId: string, test: { type?: string; payload?: Payload } = {}): Promise<Result<'sendTest'>> {
    return this.call('sendTest', { webhookId, type: test.type, payload: test.payload && jsonTextOf(test.payload) });
  }

  /** Starts a new cycle for a FAILED delivery. */
  retry(deliveryId: string): Promise<Delivery> {
    return this.call('retry', { deliveryId });
  }

  retryFailed(webhookId: string, { since }: { since?: Date | string } = {}): Promise<Result<'retryFailed'>> {
    return this.call('retryFailed', { webhookId, since });
  }

  /** Sends the event of any delivery again, as a new delivery. */
  replay(deliveryId: string): Promise<Delivery> {
    return this.call('replay', { deliveryId });
  }

  attemptNow(deliveryId: string): Promise<Delivery> {
    return this.call('attemptNow', { deliveryId });
  }

  cancelDelivery(deliveryId: string): Promise<Delivery> {
    return this.call('cancelDelivery', { deliveryId });
  }

  /** Each new delivery and each change to one, until the loop ends or `signal` aborts. */
  deliveryUpdates(filter?: Schema.DeliveryFilter, options?: SubscribeOptions): AsyncGenerator<Delivery> {
    return this.watch('deliveryUpdated', { filter }, options);
  }

  webhookUpdates({ id }: { id?: string } = {}, options?: SubscribeOptions): AsyncGenerator<Webhook> {
    return this.watch('webhookUpdated', { id }, options);
  }

  private async call<N extends Name>(name: N, variables: Variables<N>, options?: CallOptions): Promise<Result<N>> {
    return onlyField(await this.request(DOCUMENTS[name], variables, options));
  }

  /** For a mutation that has the same effect however often it is sent. */
  private async repeat<N extends Name>(
    name: N,
    variables: Variables<N>,
    options: CallOptions = {},
  ): Promise<Result<N>> {
    const send = (): Promise<unknown> => this.http.post(DOCUMENTS[name], variables, options);
    return onlyField(await this.http.retrying(send, true, options));
  }

  private async *watch<N extends Name>(
    name: N,
    variables: Variables<N>,
    options?: SubscribeOptions,
  ): AsyncGenerator<Result<N>> {
    for await (const data of this.subscribe(DOCUMENTS[name], variables, options)) yield onlyField<Result<N>>(data);
  }
}
