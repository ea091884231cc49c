import { RE2JS } from 're2js';
import { TooHeavy, type Guard } from './guard.ts';
import { byCodeUnit, translate } from './re2-syntax.ts';

const COMPILE_COST_PER_INSTRUCTION = 100;
const COMPILE_COST_PER_CHAR = 200;

export interface Pattern {
  test(text: string): boolean;
  /** Ajv tells patterns apart by this. */
  toString(): string;
}

/** Patterns in real schemas have escapes such as `\_`, which JavaScript refuses in Unicode mode. */
export function parsePattern(source: string): RegExp {
  try {
    return new RegExp(source, 'u');
  } catch {
    return new RegExp(source);
  }
}

/** Matches what the regular expression does, in time linear in the text. Throws, with the reason, if nothing can. */
export function linearPattern(regExp: RegExp, guard: Guard): Pattern {
  guard(regExp.source.length * COMPILE_COST_PER_CHAR);
  const { source, size } = translate(regExp, guard);
  guard(size * COMPILE_COST_PER_INSTRUCTION);
  const compiled = RE2JS.compile(source, RE2JS.LOOKBEHINDS);
  return {
    test(text) {
      guard(size * text.length);
      return compiled.test(regExp.unicode ? text : byCodeUnit(text));
    },
    toString: () => String(regExp),
  };
}

/** A pattern that needs backtracking is refused on saving, but may be stored already. It runs only in a thread. */
export function compilePattern(source: string, guard: Guard): Pattern {
  const regExp = parsePattern(source);
  try {
    return linearPattern(regExp, guard);
  } catch (error) {
    if (error instanceof TooHeavy) throw error;
    return { test: (text) => (guard(Infinity), regExp.test(text)), toString: () => String(regExp) };
  }
}
