import { getOperationAST, OperationTypeNode, parse } from 'graphql';
import { createClient } from 'graphql-ws';
import { messageOf } from '../../../src/base/errors.ts';
import { callServer } from '../api/request.ts';
import { currentToken, serverUrl } from '../api/session.ts';

const UPDATES_SHOWN = 20;

interface Operation {
  query: string;
  variables: Record<string, unknown>;
}

async function watch(operation: Operation, show: (text: string) => void, signal: AbortSignal): Promise<void> {
  const url = serverUrl('graphql').replace(/^http/, 'ws');
  const client = createClient({
    url,
    connectionParams: { authorization: `Bearer ${currentToken()}` },
    retryAttempts: 0,
  });
  const updates = client.iterate(operation);
  signal.addEventListener('abort', () => void updates.return?.());
  let newest: string[] = [];
  show('Listening. The newest update comes first.');
  for await (const update of updates) {
    newest = [JSON.stringify(update, null, 2), ...newest.slice(0, UPDATES_SHOWN - 1)];
    show(newest.join('\n\n'));
  }
}

function variablesOf(text: string): Operation['variables'] {
  try {
    return JSON.parse(text.trim() || '{}');
  } catch (cause) {
    throw new Error(`The variables are not JSON: ${messageOf(cause)}`, { cause });
  }
}

/** Shows the answer, or what went wrong. A subscription goes on until `signal`. */
export async function run(
  query: string,
  variablesText: string,
  show: (text: string) => void,
  signal: AbortSignal,
): Promise<void> {
  try {
    const operation = { query, variables: variablesOf(variablesText) };
    if (getOperationAST(parse(query))?.operation === OperationTypeNode.SUBSCRIPTION)
      await watch(operation, show, signal);
    else show(await (await callServer('graphql', operation)).text());
  } catch (error) {
    if (error instanceof CloseEvent) show(`The connection was closed. ${error.reason}`);
    else show(Array.isArray(error) ? JSON.stringify({ errors: error }) : messageOf(error));
  }
}
