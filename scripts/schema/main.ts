// Writes schema.graphql and the client's types. With --check it writes nothing, and fails if any of them is stale.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse, printSchema } from 'graphql';
import { format, resolveConfig } from 'prettier';
import { schema } from '../../src/resolvers/index.ts';
import { operationTypes, schemaTypes } from './client.ts';

const ROOT = join(import.meta.dirname, '../..');

async function generated(code: string): Promise<string> {
  const options = { ...(await resolveConfig(import.meta.filename)), parser: 'typescript' };
  return format(`// Made by "npm run schema". Do not edit.\n\n${code}`, options);
}

const operations = parse(await readFile(join(import.meta.dirname, 'operations.graphql'), 'utf8'));
const text = printSchema(schema);
const files = {
  'schema.graphql': `${text}\n`,
  'src/client/generated/schema.ts': await generated(await schemaTypes(text)),
  'src/client/generated/operations.ts': await generated(await operationTypes(text, operations)),
};

for (const [path, content] of Object.entries(files)) {
  if (content === (await readFile(join(ROOT, path), 'utf8').catch(() => null))) continue;
  if (process.argv.includes('--check')) {
    console.error(`${path} is out of date. Run "npm run schema".`);
    process.exitCode = 1;
  } else await writeFile(join(ROOT, path), content);
}
