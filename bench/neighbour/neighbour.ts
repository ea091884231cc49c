import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, request, type Dispatcher } from 'undici';
import WebSocket from 'ws';
import { Hookwright as Client, HookwrightError, type Schema } from '../../dist/client/index.js';
import type { Lifetime } from '../harness/lifetime.ts';
import { until } from '../harness/time.ts';
import type { Behaviour } from '../receiver/protocol.ts';
import type { Hookwright } from '../senders/hookwright.ts';
import type { Trial } from '../trial.ts';

const TIMEOUT_MS = 120_000;

export async function keyFor(service: Hookwright, tenantId: string): Promise<string> {
  const query = 'mutation ($input: CreateApiKeyInput!) { createApiKey(input: $input) { token } }';
  const input = { name: tenantId, tenantId, scopes: ['EVENTS_PUBLISH', 'WEBHOOKS_WRITE'] };
  return (await service.graphql<{ createApiKey: { token: string } }>(query, { input })).createApiKey.token;
}

/** Fails the run unless the service refuses the call with this code. */
export async function refused(code: string, call: Promise<unknown>): Promise<void> {
  const error = await call.then(
    () => new Error(`A call that should have got ${code} was accepted.`),
    (error: unknown) => error,
  );
  if (!(error instanceof HookwrightError && error.code === code)) throw error;
}

/** A new tenant with a key of its own. Its sockets and unread responses last as long as `lifetime`. */
export class Neighbour {
  readonly client: Client;
  private readonly dispatcher = new Agent();

  constructor(
    private readonly lifetime: Lifetime,
    readonly trial: Trial,
    readonly service: Hookwright,
    readonly tenantId: string,
    private readonly key: string,
  ) {
    this.client = new Client({ url: service.url, key, timeoutMs: TIMEOUT_MS });
    lifetime.defer(() => this.dispatcher.destroy());
  }

  async addWebhook(input: Partial<Schema.CreateWebhookInput> = {}, behaviour: Behaviour = 'quick'): Promise<string> {
    const query = 'mutation ($input: CreateWebhookInput!) { createWebhook(input: $input) { webhook { id } } }';
    const variables = { input: { tenantId: this.tenantId, ...this.trial.receiver.newEndpoint(behaviour), ...input } };
    type Data = { createWebhook: { webhook: { id: string } } };
    // Only the operator may hand out a policy.
    const data = await (input.policy
      ? this.service.graphql<Data>(query, variables)
      : this.client.request<Data>(query, variables));
    return data.createWebhook.webhook.id;
  }

  /** The catalogue is the operator's, so this takes the admin key. */
  saveSchema(name: string, schema: object): Promise<unknown> {
    const query = 'mutation ($input: SaveEventTypeInput!) { saveEventType(input: $input) { name } }';
    return this.service.graphql(query, { input: { name, schema: JSON.stringify(schema) } });
  }

  async readOnlyLink(): Promise<string> {
    const query = 'mutation ($id: ID!) { createPortalLink(tenantId: $id, readOnly: true) { token } }';
    const data = await this.service.graphql<{ createPortalLink: { token: string } }>(query, { id: this.tenantId });
    return data.createPortalLink.token;
  }

  /** Resolves at the response's headers, and leaves its body unread. */
  post(body: string | Buffer): Promise<Dispatcher.ResponseData> {
    const headers = { authorization: `Bearer ${this.key}`, 'content-type': 'application/json' };
    return request(`${this.service.url}/graphql`, { dispatcher: this.dispatcher, method: 'POST', headers, body });
  }

  async expectStatus(status: number, body: string | Buffer): Promise<void> {
    const response = await this.post(body);
    const text = await response.body.text();
    if (response.statusCode !== status) throw new Error(`Got ${response.statusCode}: ${text.slice(0, 300)}`);
  }

  /** A socket on which each of `queries` has been taken up. */
  async openSocket(queries: string[] = [], key = this.key): Promise<WebSocket> {
    const socket = new WebSocket(`${this.service.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
    this.lifetime.defer(() => socket.terminate());
    const ask = async (message: object, answer: string): Promise<void> => {
      socket.send(JSON.stringify(message));
      const [data] = await once(socket, 'message');
      if (!String(data).includes(answer)) throw new Error(`A socket got ${data}`);
    };
    await once(socket, 'open');
    await ask({ type: 'connection_init', payload: { authorization: `Bearer ${key}` } }, 'connection_ack');
    queries.forEach((query, id) => socket.send(JSON.stringify({ type: 'subscribe', id: `${id}`, payload: { query } })));
    await ask({ type: 'ping' }, 'pong');
    // Each counts against the key's 1,000 requests a second.
    await sleep(queries.length);
    return socket;
  }

  /** Runs `work`, and waits until the receiver has had `count` more requests. */
  async delivering(count: number, work: () => Promise<unknown>): Promise<void> {
    const { receiver } = this.trial;
    const { delivered } = await receiver.ask('tally');
    await work();
    await receiver.receives(delivered + count);
  }

  /** Waits until none of its deliveries is unfinished. */
  async settle(): Promise<void> {
    const unfinished = () => this.client.deliveries({ status: ['PENDING', 'ATTEMPTING'] }).next();
    await until("the neighbour's deliveries", async () => (await unfinished()).done, TIMEOUT_MS);
  }
}
