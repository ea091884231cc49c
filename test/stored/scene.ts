import { basicAuth } from '../../src/transport/endpoint.ts';
import { mutate } from '../resolvers/world.ts';
import type { Endpoint } from '../support/receiver.ts';
import type { TestService } from '../support/service.ts';
import { until } from '../support/until.ts';
import type { Receiving } from './fixture.ts';

export const TRACEPARENT = '00-0123456789abcdef0123456789abcdef-0123456789abcdef-01';

/** JSON that any parser on the way would change. */
const payloadOf = (n: number) => `{"n": ${n},\t"big":12345678901234567890.10, "text":"Zoë \\u0000 \\\\ 🪝"}`;

type Event = { messageId?: string } & Record<string, unknown>;

/** Makes webhooks and events, and notes what each receiver must get once the fixture is opened. */
export class Scene {
  readonly receivers: Receiving[] = [];
  private count = 0;

  constructor(private readonly service: TestService) {}

  /** A webhook that alone gets the events whose type is its name. */
  async hook(name: string, answer: Endpoint['answer'], input: Record<string, unknown> = {}) {
    const { api, receiver } = this.service;
    const endpoint = receiver.endpoint(answer);
    const { id, tenantId, secret } = await api.createWebhook({
      tenantId: 'acme',
      url: endpoint.url.replace('//', '//user:p%40ssword@'),
      description: name,
      subscribedEvents: [name],
      headers: [{ name: 'X-Key', value: `key of ${name}` }],
      ...input,
    });
    const receiving: Receiving = {
      webhookId: id,
      secrets: [secret],
      publicKey: (await api.webhook(id, 'publicKey')).publicKey,
      signer: input.signer as Receiving['signer'],
      headers: { authorization: basicAuth('user', 'p@ssword'), 'x-key': `key of ${name}` },
      owed: {},
      isOrdered: Boolean(input.ordered),
    };
    this.receivers.push(receiving);

    const publish = async (count: number, event: Event = {}) => {
      const inputs = Array.from({ length: count }, () => ({ type: name, payload: payloadOf(++this.count), ...event }));
      const ids = await api.publishMany(tenantId, inputs);
      return Object.fromEntries(ids.map((eventId, index) => [event.messageId ?? eventId, inputs[index]!.payload]));
    };
    return {
      id,
      endpoint,
      receiving,
      publish,
      /** Publishes events that will not have been delivered when the fixture is saved. */
      owe: async (count: number, event?: Event) => Object.assign(receiving.owed, await publish(count, event)),
      /** Waits until the deliveries, oldest first, are in these states. */
      reach: (...statuses: string[]) =>
        until(async () => {
          const deliveries = await api.deliveries({ webhookId: id }, 'id eventId status');
          return String(deliveries.map(({ status }) => status)) === String(statuses) ? deliveries : null;
        }),
      async rotate(args: object) {
        const { secret, webhook } = await mutate(api, 'rotateSecret', { webhookId: id, overlap: '7d', ...args });
        receiving.secrets.unshift(secret);
        receiving.publicKey = webhook.publicKey;
      },
    };
  }
}
