import { compileFilter, type Variables } from './cel/program.ts';
import { cached, checkExpression, EventVariables, stepsFor, summaryOf } from './expressions.ts';

const MAX_FILTER_CHARS = 2000;

interface Filtered {
  type: string;
  payload: string;
}

export interface FilterResult {
  matches: boolean;
  /** Why the filter could not decide. `matches` is then false, but the event must not be dropped in silence. */
  error: string | null;
}

const programOf = cached(compileFilter);

/** One event as filters see it. Its payload is parsed once, and only if a filter reads it. */
export class Subject {
  private readonly variables: Variables;
  private readonly steps: number;

  constructor(event: Filtered) {
    this.steps = stepsFor(event.payload);
    this.variables = new EventVariables(new Map([['type', event.type]]), event.payload);
  }

  judge(expression: string): FilterResult {
    try {
      return { matches: programOf(expression)(this.variables, this.steps), error: null };
    } catch (error) {
      return { matches: false, error: summaryOf(error) };
    }
  }
}

/** Returns the expression trimmed, or null if it is blank. */
export function checkFilter(field: string, text: string): string | null {
  const cure = 'Give a CEL condition on payload and event.type, such as payload.total > 100.';
  return checkExpression(field, text, { maxChars: MAX_FILTER_CHARS, compile: programOf, cure });
}
