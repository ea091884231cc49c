import { messageOf } from '../../base/errors.ts';
import { onlyField } from '../../client/api.ts';
import type { ApiFlags } from '../shared/command.ts';
import { connect } from '../shared/connect.ts';
import { CommandError, withDeletionFlag } from '../shared/errors.ts';
import { nameOfInput, readText } from '../shared/input.ts';

/** GraphQL's largest Int. */
export const MAX_INT = 2 ** 31 - 1;

export interface PolicySummary {
  name: string;
  version: number;
}

/** The one field of an operation. A refusal that `confirmDeletion` would lift names the flag instead. */
export async function ask<Answer>(flags: ApiFlags, query: string, variables?: object): Promise<Answer> {
  const client = await connect(flags);
  try {
    return onlyField<Answer>(await client.request(query, variables));
  } catch (error) {
    const message = withDeletionFlag(messageOf(error));
    throw message === messageOf(error) ? error : new CommandError(message);
  }
}

export async function readPolicyFile(path: string): Promise<unknown> {
  const { parseDefinition } = await import('../../policies/parse.ts');
  return parseDefinition(nameOfInput(path), await readText(path), { isFile: true });
}
