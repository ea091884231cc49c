import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import { Kind, parse, separateOperations, validate } from 'graphql';
import { exampleOf } from '../../dashboard/src/explorer/example.ts';
import { DEFAULT_LIMITS } from '../../src/base/limits.ts';
import { schema } from '../../src/resolvers/index.ts';
import { OperationLimits } from '../../src/server/operation-limits.ts';

const FOLDER = fileURLToPath(new URL('../../dashboard/src', import.meta.url));

test("every operation of the dashboard is valid, and within the server's limits", () => {
  const sources = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => readFileSync(join(FOLDER, name), 'utf8'))
    .join('\n');
  const texts = [...sources.matchAll(/\bgraphql\(\s*`([^`]+)`/g)].map(([, text]) => text);
  const all = new OperationLimits(DEFAULT_LIMITS).parse(texts.join('\n'));
  const operations = Object.values(separateOperations(all));
  // Two operations with one name would hide each other.
  expect(operations).toHaveLength(all.definitions.filter(({ kind }) => kind === Kind.OPERATION_DEFINITION).length);
  expect(operations.length).toBeGreaterThan(50);
  expect(operations.flatMap((operation) => validate(schema, operation))).toEqual([]);
});

test('the explorer has a valid example of every operation', () => {
  const roots = {
    query: schema.getQueryType(),
    mutation: schema.getMutationType(),
    subscription: schema.getSubscriptionType(),
  };
  for (const [kind, root] of Object.entries(roots)) {
    for (const field of Object.values(root!.getFields())) {
      expect(validate(schema, parse(exampleOf(kind, field).query))).toEqual([]);
    }
  }
});
