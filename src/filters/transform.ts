import { compileTransform } from './cel/program.ts';
import { cached, checkExpression, EventVariables, stepsFor, summaryOf } from './expressions.ts';

const MAX_TRANSFORM_CHARS = 8000;

/** The sender budgets its memory by the size of payloads, so a body may not be much larger than its payload. */
const BASE_BODY_CHARS = 32_768;
const BODY_CHARS_PER_CHAR = 2;
/** On top of what a filter may use, since a small payload may still be set in a large message. */
const EXTRA_STEPS = 40_000;

interface Transformed {
  id: string;
  type: string;
  timestamp: string;
  payload: string;
}

export type TransformResult = { body: string; error: null } | { body: null; error: string };

const programOf = cached(compileTransform);

/** The same expression and event always give the same result, which is why no body has to be stored. */
export function applyTransform(expression: string, { id, type, timestamp, payload }: Transformed): TransformResult {
  const event = new Map<string, string>().set('id', id).set('type', type).set('timestamp', timestamp);
  const steps = stepsFor(payload) + EXTRA_STEPS;
  const maxChars = BASE_BODY_CHARS + BODY_CHARS_PER_CHAR * payload.length;
  try {
    return { body: programOf(expression)(new EventVariables(event, payload), steps, maxChars), error: null };
  } catch (error) {
    return { body: null, error: summaryOf(error) };
  }
}

/** Returns the expression trimmed, or null if it is blank. */
export function checkTransform(field: string, text: string): string | null {
  const cure = 'Give a CEL expression on payload and event, such as {"kind": event.type, "total": payload.total}.';
  return checkExpression(field, text, { maxChars: MAX_TRANSFORM_CHARS, compile: programOf, cure });
}
