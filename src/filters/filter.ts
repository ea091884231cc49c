import { LRUCache } from 'lru-cache';
import { badInput, messageOf } from '../base/errors.ts';
import { checkText } from '../base/text.ts';
import { MAX_STEPS } from './cel/meter.ts';
import { compileProgram, type Program, type Variables } from './cel/program.ts';
import { parseValue } from './cel/values.ts';

const MAX_FILTER_CHARS = 2000;
const CACHED_FILTER_CHARS = 1_000_000;
const MAX_ERROR_CHARS = 300;

const BASE_STEPS = 10_000;
const STEPS_PER_CHAR = 4;

interface Filtered {
  type: string;
  payload: string;
}

export interface FilterResult {
  matches: boolean;
  /** Why the filter could not decide. `matches` is then false, but the event must not be dropped in silence. */
  error: string | null;
}

const programs = new LRUCache<string, Program>({
  maxSize: CACHED_FILTER_CHARS,
  sizeCalculation: (_, expression) => expression.length + 1,
  memoMethod: (expression) => compileProgram(expression),
});

function summaryOf(error: unknown): string {
  const { summary = messageOf(error), range } = error as { summary?: string; range?: { start: number } };
  return `${summary.slice(0, MAX_ERROR_CHARS).toWellFormed()}${range ? ` at character ${range.start + 1}` : ''}`;
}

/** One event as filters see it. Its payload is parsed once, and only if a filter reads it. */
export class Subject {
  private readonly variables: Variables;
  private readonly steps: number;

  constructor(event: Filtered) {
    this.steps = Math.min(BASE_STEPS + STEPS_PER_CHAR * event.payload.length, MAX_STEPS);
    let parsed: unknown;
    this.variables = {
      event: new Map([['type', event.type]]),
      get payload() {
        return parsed === undefined ? (parsed = parseValue(event.payload)) : parsed;
      },
    };
  }

  judge(expression: string): FilterResult {
    try {
      return { matches: programs.memo(expression)(this.variables, this.steps), error: null };
    } catch (error) {
      return { matches: false, error: summaryOf(error) };
    }
  }
}

/** Returns the expression trimmed, or null if it is blank. */
export function checkFilter(field: string, text: string): string | null {
  const expression = checkText(field, text.trim(), MAX_FILTER_CHARS);
  if (!expression) return null;
  try {
    programs.memo(expression);
  } catch (error) {
    const cure = 'Give a CEL condition on payload and event.type, such as payload.total > 100.';
    throw badInput(field, `${summaryOf(error)}. ${cure}`);
  }
  return expression;
}
