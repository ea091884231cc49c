import { RE2JS } from 're2js';

const MAX_SIZE = 500;
/** Well above `MAX_SIZE`, since RE2 merges what the estimate counts apart. */
const MAX_ESTIMATE = 5000;
/** To ignore case in a range, RE2 visits each code point. This many take as long as compiling one instruction. */
const FOLDS_PER_INSTRUCTION = 50;

const TOKEN = /\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|\{(\d+)(?:,(\d*))?\}|./gsu;
const RANGE_END = /-(?:\\x\{([\da-f]+)\}|([^\0-\x7f]))/giu;

/** About how many instructions there are once the counts are written out. */
function estimateSize(pattern: string): number {
  /** For each open group, the size of each of its parts. */
  const groups: number[][] = [[]];
  const total = (parts: number[]): number => parts.reduce((sum, size) => sum + size, 0);
  for (const [token, min, max] of pattern.matchAll(TOKEN)) {
    const parts = groups.at(-1)!;
    if (min) parts.push((parts.pop() ?? 0) * Math.max(Number(max || min), 1));
    else if (token === '(') groups.push([]);
    else if (token === ')' && groups.length > 1) groups.at(-2)!.push(total(groups.pop()!));
    else parts.push(token.startsWith('\\Q') ? token.length : 1);
  }
  return total(groups.flat());
}

function estimateFolding(pattern: string): number {
  if (!/\(\?[a-zA-Z]*i/.test(pattern)) return 0;
  const ends = [...pattern.matchAll(RANGE_END)].map(([, hex, raw]) => (hex ? parseInt(hex, 16) : raw!.codePointAt(0)!));
  // No later code point has a case.
  return ends.reduce((sum, end) => sum + Math.min(end, 0x1ffff), 0) / FOLDS_PER_INSTRUCTION;
}

/** A short pattern can take half a second to compile, so its size is estimated first. */
export function compilePattern(pattern: string): RE2JS {
  const regex = estimateSize(pattern) + estimateFolding(pattern) <= MAX_ESTIMATE && RE2JS.compile(pattern);
  if (regex && regex.programSize() <= MAX_SIZE) return regex;
  throw new Error('The pattern of matches() is too large; use smaller repeat counts and ranges');
}
