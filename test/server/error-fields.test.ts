import { expect, test } from '@jest/globals';
import { useService } from '../support/service.ts';

const service = useService();

const CREATE = 'mutation ($input: CreateWebhookInput!) { createWebhook(input: $input) { secret } }';
const url = 'https://example.com/hooks';

test.each([
  ['maxConcurrency', CREATE, { input: { url, maxConcurrency: 2.5 } }],
  ['maxConcurrency', CREATE, { input: { url, maxConcurrency: 0 } }],
  ['notifyEmails[1]', CREATE, { input: { url, notifyEmails: ['a@example.com', 'b'] } }],
  ['first', 'query ($first: Int) { webhooks(first: $first) { nodes { id } } }', { first: 'many' }],
  ['filter.responseStatus', '{ deliveries(filter: { responseStatus: -1 }) { nodes { id } } }', {}],
  ['name', 'mutation { savePolicy(name: "standard", definition: "{}", expectedVersion: 0) { name } }', {}],
  [undefined, 'mutation { enable(webhookId: "none") { id } }', {}],
])('an error names the field %s', async (field, query, variables) => {
  const { errors } = await service.api.request(query, variables);
  expect(errors!.map(({ extensions }) => extensions.field)).toEqual([field]);
});
