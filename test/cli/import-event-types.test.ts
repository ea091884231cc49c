import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { ADMIN_KEY } from '../support/keys.ts';
import { runCli } from '../support/process.ts';
import { useService } from '../support/service.ts';
import { useScratch } from './support.ts';

const service = useService();
const { folder } = useScratch();
const run = (input: string) =>
  runCli(['import', 'event-types', '--file', '-', '--url', service.url, '--key', ADMIN_KEY], { input, cwd: folder });
const typeNamed = (name: string) => service.api.call(`{ eventType(name: "${name}") { description schema example } }`);
const publish = (type: string, payload: object) =>
  service.api.publish(null, { type, payload: JSON.stringify(payload) });

test('references are followed into components, other files and the schema itself', async () => {
  await writeFile(join(folder, 'money.json'), '{"Money":{"$ref":"#/Cents"},"Cents":{"type":"integer"}}');
  const document = `
openapi: 3.1.0
webhooks:
  order.created: { $ref: '#/components/pathItems/Order' }
components:
  pathItems:
    Order:
      post: { summary: An order was placed., requestBody: { $ref: '#/components/requestBodies/Order' } }
  requestBodies:
    Order:
      content:
        application/json:
          schema: { $ref: '#/components/schemas/Order' }
          examples: { small: { $ref: '#/components/examples/Small' } }
  examples:
    Small: { value: { total: 9007199254740993, $ref: text } }
  schemas:
    Order:
      required: [total]
      properties:
        total: { $ref: 'money.json#/Money' }
        $ref: { type: string }
        parts: { items: { $ref: '#/components/schemas/Order' } }
    Unused: { type: string }`;
  expect((await run(document)).stdout).toContain('1 event type created');
  const type = await typeNamed('order.created');
  expect(type).toMatchObject({
    description: 'An order was placed.',
    example: '{"total":9007199254740993,"$ref":"text"}',
  });
  expect(type.schema).not.toContain('Unused');
  await publish('order.created', { total: 1, parts: [{ total: 2 }] });
  await expect(publish('order.created', { total: 1, parts: [{ total: 'two' }] })).rejects.toThrow(/parts.*integer/);
  expect((await run(document)).stdout).toBe('Nothing to change, 1 unchanged.\n');
});

const hook = (schema: object) => ({ post: { requestBody: { content: { 'application/json': { schema } } } } });

test("OpenAPI 3.0's x-webhooks and exclusive bounds are read, from JSON", async () => {
  const document = { openapi: '3.0.3', 'x-webhooks': { paid: hook({ minimum: 0, exclusiveMinimum: true }) } };
  expect(await run(JSON.stringify(document, null, '\t'))).toMatchObject({ code: 0 });
  expect(JSON.parse((await typeNamed('paid')).schema)).toEqual({ exclusiveMinimum: 0 });
});

test('all faults are listed, and nothing is saved', async () => {
  const webhooks = {
    good: hook({}),
    lost: hook({ $ref: '#/nowhere' }),
    wrong: hook({ type: 'text' }),
    remote: hook({ $ref: `${service.url}/a.json` }),
  };
  const { code, stderr } = await run(JSON.stringify({ webhooks }));
  expect(code).toBe(1);
  expect(stderr).toMatch(/\(lost\).*leads nowhere.*\n.*\(remote\).*not fetched.*\n.*\(wrong\): schema: cannot be used/);
  expect(await typeNamed('good')).toBeNull();
});
