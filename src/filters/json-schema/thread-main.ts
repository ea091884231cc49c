import { createContext, Script } from 'node:vm';
import { parentPort } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import { codeOf, messageOf } from '../../base/errors.ts';
import { checkSchema, compileSchema, type Validate } from './compile.ts';
import { unguarded } from './guard.ts';

const CACHED_SCHEMA_CHARS = 4_000_000;
/** About what a compiled schema costs however short it is, in characters of a longer one. */
const SCHEMA_OVERHEAD_CHARS = 10_000;
/** Compiling happens once, and a stored schema must keep working although it is too slow to be saved today. */
const STORED_COMPILE_MS = 30_000;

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

// Only a script's timeout can interrupt a regular expression without ending the thread.
const script = new Script('work()');
const context = createContext();

function within<Result>(timeout: number, work: () => Result): Result {
  context.work = work;
  return script.runInContext(context, { timeout });
}

function answer({ schema, payload }: Task, timeoutMs: number): Answer {
  try {
    if (payload === undefined) return { problem: within(timeoutMs, () => (checkSchema(schema), null)) };
    const validate = validators.get(schema) ?? within(STORED_COMPILE_MS, () => validators.memo(schema));
    return { problem: within(timeoutMs, () => validate(JSON.parse(payload))) };
  } catch (error) {
    if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') return { problem: messageOf(error) };
    // A pattern may have been stopped halfway through changing its automaton.
    validators.delete(schema);
    return { ranOutOf: 'time' };
  }
}

parentPort!.on('message', ([task, timeoutMs]: [Task, number]) => parentPort!.postMessage(answer(task, timeoutMs)));
