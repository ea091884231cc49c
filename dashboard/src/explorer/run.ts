import { getOperationAST, OperationTypeNode, parse } from 'graphql';
import { createClient } from 'graphql-ws';
import { messageOf } from '../../../src/base/errors.ts';
import { callServer } from '../api/request.ts';
import { currentToken, serverUrl } from '../api/session.ts';

const UPDATES_SHOWN = 20;

interface Operation {
  query: string;
  operationName?: string;
  variables: Record<string, unknown>;
}

/** What is known of a run so far. */
export interface Progress {
  status?: string;
  answer?: string;
  error?: Error;
}

type Show = (progress: Progress) => void;

/** The socket's client throws the browser's own events, which have no message. */
function socketErrorOf(thrown: unknown): unknown {
  if (thrown instanceof CloseEvent)
    return new Error(`The connection was closed. ${thrown.reason || 'Run it again to go on listening.'}`);
  if (thrown instanceof Event)
    return new Error('The server cannot be reached. Check that it is running, and that WebSockets get through to it.');
  return thrown;
}

async function watch(operation: Operation, show: Show, signal: AbortSignal): Promise<Progress> {
  const client = createClient({
    url: serverUrl('graphql').replace(/^http/, 'ws'),
    connectionParams: { authorization: `Bearer ${currentToken()}` },
    retryAttempts: 0,
  });
  const status = 'Listening. The newest update comes first.';
  client.on('connected', () => signal.aborted || show({ status }));
  const updates = client.iterate(operation);
  signal.addEventListener('abort', () => void updates.return?.());
  let newest: string[] = [];
  try {
    for await (const update of updates) {
      newest = [JSON.stringify(update, null, 2), ...newest.slice(0, UPDATES_SHOWN - 1)];
      show({ status, answer: newest.join('\n\n') });
    }
  } catch (thrown) {
    if (!Array.isArray(thrown)) throw socketErrorOf(thrown);
    newest.unshift(JSON.stringify({ errors: thrown }, null, 2));
  }
  return { status: signal.aborted ? 'Stopped.' : 'The server ended the subscription.', answer: newest.join('\n\n') };
}

async function ask(operation: Operation, signal: AbortSignal): Promise<Progress> {
  const response = await callServer('graphql', operation, undefined, signal);
  return { status: `Answered with status ${response.status}.`, answer: await response.text() };
}

function variablesOf(text: string): Operation['variables'] {
  try {
    return JSON.parse(text.trim() || '{}');
  } catch (cause) {
    throw new Error(`The variables are not JSON: ${messageOf(cause)}`, { cause });
  }
}

/** Shows each step, and at last the answer or what went wrong. A subscription goes on until `signal`. */
export async function run(
  texts: Omit<Operation, 'variables'> & { variables: string },
  show: Show,
  signal: AbortSignal,
): Promise<void> {
  let last: Progress = {};
  const report: Show = (progress) => show((last = progress));
  try {
    const operation = { ...texts, variables: variablesOf(texts.variables) };
    const kind = getOperationAST(parse(texts.query), texts.operationName)?.operation;
    report({ status: 'Waiting for the server.' });
    show(await (kind === OperationTypeNode.SUBSCRIPTION ? watch(operation, report, signal) : ask(operation, signal)));
  } catch (error) {
    if (signal.aborted) show({ status: 'Stopped waiting. The server may still carry it out.' });
    else show({ answer: last.answer, error: new Error(messageOf(error)) });
  }
}
