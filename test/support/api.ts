/* eslint-disable @typescript-eslint/no-explicit-any -- answers have the shape of whatever was asked */
import { randomUUID } from 'node:crypto';
import { createClient } from 'graphql-ws';
import { WebSocket } from 'ws';

export class ApiError extends Error {
  readonly code: string;

  constructor({ message, extensions }: any) {
    super(message);
    this.code = extensions?.code;
  }
}

const ATTEMPT = `id cycle number isSuccessful responseStatus responseBody errorCode error createdAt
  decision { policyName policyVersion rule retryAt reason }`;
const DELIVERY = `id eventId webhookId status cycle attemptCount responseStatus nextAttemptAt waitingFor finishedAt
  attempts { nodes { ${ATTEMPT} } }`;

/** The public API, as the holder of one key uses it. */
export class Api {
  constructor(
    readonly url: string,
    readonly token: string,
    private readonly headers: Record<string, string> = {},
  ) {}

  /** The whole answer, errors and all. */
  async request(query: string, variables?: object): Promise<{ status: number; data?: any; errors?: any[] }> {
    const response = await fetch(`${this.url}/graphql`, {
      method: 'POST',
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json', ...this.headers },
      body: JSON.stringify({ query, variables }),
    });
    return { status: response.status, ...JSON.parse(await response.text()) };
  }

  /** The value of the operation's one top-level field. Rejects with an ApiError. */
  async call(query: string, variables?: object): Promise<any> {
    const { data, errors } = await this.request(query, variables);
    if (errors) throw new ApiError(errors[0]);
    return Object.values(data)[0];
  }

  /** Calls a mutation whose arguments are all text. */
  mutate(name: string, args: Record<string, string>, fields = 'id'): Promise<any> {
    const list = Object.entries(args).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
    return this.call(`mutation { ${name}(${list.join()}) { ${fields} } }`);
  }

  async withKey(input: { scopes: string[]; tenantId?: string; expiresAt?: string }): Promise<Api & { keyId: string }> {
    const { apiKey, token } = await this.call(
      'mutation ($input: CreateApiKeyInput!) { createApiKey(input: $input) { token apiKey { id } } }',
      { input: { name: 'test', ...input } },
    );
    return Object.assign(new Api(this.url, token), { keyId: apiKey.id });
  }

  /** In a new tenant of its own, unless the input names one. Give `tenantId: null` for that of the key. */
  async createWebhook(input: Record<string, unknown>): Promise<{ id: string; tenantId: string; secret: string }> {
    const { webhook, secret } = await this.call(
      'mutation ($input: CreateWebhookInput!) { createWebhook(input: $input) { secret webhook { id tenantId } } }',
      { input: { tenantId: randomUUID(), ...input } },
    );
    return { ...webhook, secret };
  }

  updateWebhook(id: string, input: object, fields = 'id'): Promise<any> {
    return this.call(
      `mutation ($id: ID!, $input: UpdateWebhookInput!) { updateWebhook(id: $id, input: $input) { ${fields} } }`,
      { id, input },
    );
  }

  webhook(id: string, fields = 'status disabledBy disabledReason failingSince'): Promise<any> {
    return this.call(`query ($id: ID!) { webhook(id: $id) { ${fields} } }`, { id });
  }

  /** Returns the event's id. */
  async publish(tenantId: string | null, input: object = {}): Promise<string> {
    const result = await this.call('mutation ($input: PublishInput!) { publish(input: $input) { event { id } } }', {
      input: { tenantId, type: 'order.created', payload: '{}', ...input },
    });
    return result.event.id;
  }

  /** Takes the inputs, or how many to make. Returns the events' ids. */
  async publishMany(tenantId: string | null, events: object[] | number): Promise<string[]> {
    const given =
      typeof events === 'number' ? Array.from({ length: events }, (_, n) => ({ payload: `{"n":${n}}` })) : events;
    const ids = [];
    for (let from = 0; from < given.length; from += 1000) {
      const inputs = given
        .slice(from, from + 1000)
        .map((input) => ({ tenantId, type: 'order.created', payload: '{}', ...input }));
      const results = await this.call(
        'mutation ($inputs: [PublishInput!]!) { publishBatch(inputs: $inputs) { event { id } } }',
        { inputs },
      );
      ids.push(...results.map(({ event }: any) => event.id));
    }
    return ids;
  }

  /** Every delivery that matches, oldest first, each with its attempts oldest first. */
  async deliveries(filter: object, fields = DELIVERY): Promise<any[]> {
    const all = [];
    for (let page: any = { pageInfo: { hasNextPage: true } }; page.pageInfo.hasNextPage; all.push(...page.nodes)) {
      page = await this.call(
        `query ($filter: DeliveryFilter, $after: String) {
          deliveries(filter: $filter, first: 100, after: $after) { nodes { ${fields} } pageInfo { hasNextPage endCursor } }
        }`,
        { filter, after: page.pageInfo.endCursor },
      );
    }
    for (const delivery of all) delivery.attempts &&= delivery.attempts.nodes.reverse();
    return all.reverse();
  }

  /** Resolves once the server has taken the subscription up, or refused it. */
  async subscribe(query: string, variables?: Record<string, unknown>) {
    const client = createClient({
      url: `${this.url.replace('http', 'ws')}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: { authorization: `Bearer ${this.token}` },
      retryAttempts: 0,
    });
    const subscription = {
      updates: [] as any[],
      error: undefined as ApiError | undefined,
      close: () => client.dispose(),
    };
    client.subscribe(
      { query, variables },
      {
        next: ({ data, errors }) => {
          if (errors) subscription.error = new ApiError(errors[0]);
          else subscription.updates.push(Object.values(data!)[0]);
        },
        error: (error: any) =>
          (subscription.error ??= new ApiError(
            error[0] ?? { message: error.reason, extensions: { code: error.code } },
          )),
        complete: () => {},
      },
    );
    // Operations on one socket start in order, so the answer to a second one shows that the first is in place.
    await client
      .iterate({ query: '{ me { id } }' })
      .next()
      .catch(() => {});
    return subscription;
  }
}
