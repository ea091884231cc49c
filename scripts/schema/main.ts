// Writes schema.graphql and the client's types. With --check it writes nothing, and fails if any of them is stale.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse, printSchema } from 'graphql';
import { format, resolveConfig } from 'prettier';
import { schema } from '../../src/resolvers/index.ts';
import { printOperations } from './operations.ts';
import { printTypes } from './types.ts';

const ROOT = join(import.meta.dirname, '../..');

async function generated(code: string): Promise<string> {
  const options = { ...(await resolveConfig(import.meta.filename)), parser: 'typescript' };
  return format(`// Made by "npm run schema". Do not edit.\n\n${code}`, options);
}

const operations = parse(await readFile(join(import.meta.dirname, 'operations.graphql'), 'utf8'));
const files = {
  'schema.graphql': `${printSchema(schema)}\n`,
  'src/client/generated/schema.ts': await generated(printTypes(schema)),
  'src/client/generated/operations.ts': await generated(printOperations(schema, operations)),
};

for (const [path, text] of Object.entries(files)) {
  if (text === (await readFile(join(ROOT, path), 'utf8').catch(() => null))) continue;
  if (process.argv.includes('--check')) {
    console.error(`${path} is out of date. Run "npm run schema".`);
    process.exitCode = 1;
  } else await writeFile(join(ROOT, path), text);
}
