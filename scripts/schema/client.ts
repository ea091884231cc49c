import { codegen } from '@graphql-codegen/core';
import * as typescript from '@graphql-codegen/typescript';
import * as typescriptOperations from '@graphql-codegen/typescript-operations';
import { Kind, parse, print, separateOperations, stripIgnoredCharacters, type DocumentNode } from 'graphql';

const CONFIG = {
  namingConvention: 'keep',
  enumsAsTypes: true,
  skipTypename: true,
  avoidOptionals: { field: true },
  // Our own scalars all travel as text.
  defaultScalarType: 'string',
  scalars: { DateTime: { input: 'string | Date', output: 'string' } },
};

/** A type for each type of the schema. */
export function schemaTypes(schema: string): Promise<string> {
  const plugin = { plugins: [{ typescript: {} }], pluginMap: { typescript } };
  return codegen({ ...plugin, filename: 'schema.ts', schema: parse(schema), documents: [], config: CONFIG });
}

/** The client tells a query, which it may repeat, by its first word, so the operation comes before its fragments. */
function textOf(document: DocumentNode): string {
  const isFragment = ({ kind }: { kind: Kind }): number => Number(kind === Kind.FRAGMENT_DEFINITION);
  const definitions = document.definitions.toSorted((a, b) => isFragment(a) - isFragment(b));
  return stripIgnoredCharacters(print({ ...document, definitions }));
}

/** A type for each fragment, and by name the text, variables and data of each operation. */
export async function operationTypes(schema: string, document: DocumentNode): Promise<string> {
  const types = await codegen({
    filename: 'operations.ts',
    schema: parse(schema),
    documents: [{ document }],
    plugins: [{ operations: {} }],
    pluginMap: { operations: typescriptOperations },
    config: { ...CONFIG, namespacedImportName: 'Schema', omitOperationSuffix: true, inlineFragmentTypes: 'combine' },
  });
  const operations = Object.entries(separateOperations(document));
  const members = operations.map(([name]) => `${name}: { variables: ${name}Variables; data: ${name} };`);
  const texts = operations.map(([name, operation]) => `${name}: ${JSON.stringify(textOf(operation))},`);
  return [
    `import type * as Schema from './schema.ts';`,
    types,
    `export interface Operations {\n${members.join('\n')}\n}`,
    `export const DOCUMENTS: Record<keyof Operations, string> = {\n${texts.join('\n')}\n};`,
  ].join('\n\n');
}
