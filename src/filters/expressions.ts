import { LRUCache } from 'lru-cache';
import { badInput, messageOf } from '../base/errors.ts';
import { checkText } from '../base/text.ts';
import { MAX_STEPS } from './cel/meter.ts';
import type { Variables } from './cel/program.ts';
import { parseValue } from './cel/values.ts';

/* What filters and transforms share. */

const CACHED_EXPRESSION_CHARS = 1_000_000;
const MAX_ERROR_CHARS = 300;

const BASE_STEPS = 10_000;
const STEPS_PER_CHAR = 4;

/** Compiles each expression once while it is in use. */
export function cached<Program extends object>(
  compile: (expression: string) => Program,
): (expression: string) => Program {
  const programs = new LRUCache<string, Program>({
    maxSize: CACHED_EXPRESSION_CHARS,
    sizeCalculation: (_, expression) => expression.length + 1,
    memoMethod: (expression) => compile(expression),
  });
  return (expression) => programs.memo(expression);
}

/** Safe to store, although it may quote the payload. */
export function summaryOf(error: unknown): string {
  const { summary = messageOf(error), range } = error as { summary?: string; range?: { start: number } };
  const text = summary.slice(0, MAX_ERROR_CHARS).toWellFormed().replaceAll('\0', '\ufffd');
  return `${text}${range ? ` at character ${range.start + 1}` : ''}`;
}

/** Returns the expression trimmed, or null if it is blank. `cure` ends the refusal of one that does not compile. */
export function checkExpression(
  field: string,
  text: string,
  { maxChars, compile, cure }: { maxChars: number; compile: (expression: string) => unknown; cure: string },
): string | null {
  const expression = checkText(field, text.trim(), maxChars);
  if (!expression) return null;
  try {
    compile(expression);
  } catch (error) {
    throw badInput(field, `${summaryOf(error)}. ${cure}`);
  }
  return expression;
}

export function stepsFor(payload: string): number {
  return Math.min(BASE_STEPS + STEPS_PER_CHAR * payload.length, MAX_STEPS);
}

/** The payload is parsed once, and only if an expression reads it. */
export class EventVariables implements Variables {
  private parsed: unknown;

  constructor(
    readonly event: Map<string, string>,
    private readonly json: string,
  ) {}

  get payload(): unknown {
    return this.parsed === undefined ? (this.parsed = parseValue(this.json)) : this.parsed;
  }
}
