import { createContext, Script } from 'node:vm';
import { parentPort } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import { codeOf, messageOf } from '../../../base/errors.ts';
import { checkSchema, compileSchema, type Validate } from './compile.ts';
import { unguarded } from './guard.ts';

const CACHED_SCHEMA_CHARS = 4_000_000;
/** About what a compiled schema costs however short it is, in characters of a longer one. */
const SCHEMA_OVERHEAD_CHARS = 10_000;

/** With a payload, asks whether that fits the schema. Without, whether the schema may be saved. */
export interface Task {
  schema: string;
  payload?: string;
}

export type Answer = { problem: string | null } | { ranOutOf: 'time' | 'memory' };

const validators = new LRUCache<string, Validate>({
  maxSize: CACHED_SCHEMA_CHARS,
  sizeCalculation: (_, text) => text.length + SCHEMA_OVERHEAD_CHARS,
  memoMethod: (text) => compileSchema(text, unguarded),
});

function problemOf({ schema, payload }: Task): string | null {
  try {
    if (payload !== undefined) return validators.memo(schema)(JSON.parse(payload));
    checkSchema(schema);
    return null;
  } catch (error) {
    return messageOf(error);
  }
}

// Only a script's timeout can interrupt a regular expression without ending the thread.
const script = new Script('work()');
const context = createContext();

function answer(task: Task, timeout: number): Answer {
  context.work = () => problemOf(task);
  try {
    return { problem: script.runInContext(context, { timeout }) };
  } catch (error) {
    if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    // A pattern may have been stopped halfway through changing its automaton.
    validators.delete(task.schema);
    return { ranOutOf: 'time' };
  }
}

parentPort!.on('message', ([task, timeoutMs]: [Task, number]) => parentPort!.postMessage(answer(task, timeoutMs)));
