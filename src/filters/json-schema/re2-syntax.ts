import { RegExpParser, type AST } from '@eslint-community/regexpp';
import type { Guard } from './guard.ts';

/*
 * Writes an ECMA-262 regular expression in RE2's syntax, with the same meaning. RE2JS.translateRegExp leaves the two
 * apart on `\a`, `\z`, `[[:alpha:]]`, `[\b]`, long property names and counts over 1,000.
 */

/** RE2's limit on a count, and on the product of nested counts. */
const MAX_COUNT = 1000;
const MAX_SIZE = 500_000;
const LAST_CODE_POINT = 0x10ffff;
/** Without the `u` flag, each half of a surrogate pair is a character. Adding this makes it a code point to RE2. */
const SURROGATE_SHIFT = 0x10000;
const PROPERTY_SCAN_COST = 5_000_000;

type Range = [first: number, last: number];

const SETS: Record<'digit' | 'word' | 'space' | 'lineEnd', Range[]> = {
  digit: rangesOf(/\d/, 0x7f),
  word: rangesOf(/\w/, 0x7f),
  space: [...rangesOf(/\s/, 0x3000), [0xfeff, 0xfeff]],
  lineEnd: rangesOf(/[\n\r\u2028\u2029]/, 0x2029),
};
const properties = new Map<string, Range[]>();

export interface Translation {
  source: string;
  /** About how many instructions it compiles to. */
  size: number;
  /** The largest product of nested counts. */
  count: number;
}

function rangesOf(set: RegExp, last: number): Range[] {
  const ranges: Range[] = [];
  for (let point = 0; point <= last; point++) {
    if (!set.test(String.fromCodePoint(point))) continue;
    const previous = ranges.at(-1);
    if (previous?.[1] === point - 1) previous[1] = point;
    else ranges.push([point, point]);
  }
  return ranges;
}

function complement(ranges: Range[]): Range[] {
  const starts = [0, ...ranges.map(([, last]) => last + 1)];
  const gaps = starts.map((start, i): Range => [start, (ranges[i]?.[0] ?? LAST_CODE_POINT + 1) - 1]);
  return gaps.filter(([first, last]) => first <= last);
}

function written(ranges: Range[]): string {
  return ranges.map((range) => range.map((point) => `\\x{${point.toString(16)}}`).join('-')).join('');
}

function single(source: string): Translation {
  return { source, size: 1, count: 1 };
}

function joined(parts: Translation[], separator: string): Translation {
  const size = parts.reduce((sum, part) => sum + part.size, 1);
  if (size > MAX_SIZE) throw new Error('its repeat counts are too large');
  const count = parts.reduce((most, part) => Math.max(most, part.count), 1);
  return { source: `(?:${parts.map((part) => part.source).join(separator)})`, size, count };
}

/** A count that is too large for RE2 is written as several. */
function repeated(body: Translation, min: number, max: number): Translation {
  const most = max === Infinity ? Math.max(min, 1) : max;
  const size = (body.size + 1) * most;
  if (size > MAX_SIZE) throw new Error('its repeat counts are too large');
  const run = Math.floor(MAX_COUNT / body.count);
  const times = (range: number | string): string => `${body.source}{${range}}`;
  // The two branches never both go on, as they would in a row of optional runs.
  const upTo = (n: number): string =>
    n <= run ? times(`0,${n}`) : `(?:${times(run)}${upTo(n - run)}|${times(`0,${run - 1}`)})`;
  const required = times(run).repeat(Math.floor(min / run)) + (min % run ? times(min % run) : '');
  const optional = max === Infinity ? `${body.source}*` : max > min ? upTo(max - min) : '';
  return { source: `(?:${required}${optional})`, size, count: body.count * Math.max(Math.min(most, run), 1) };
}

/** The text as the translation of a pattern without the `u` flag expects it. */
export function byCodeUnit(text: string): string {
  return text.replace(/[\ud800-\udfff]/g, (half) => String.fromCodePoint(half.charCodeAt(0) + SURROGATE_SHIFT));
}

/** Throws, with the reason, if RE2 cannot match it. Flags other than `u` are not read. */
export function translate({ source, unicode }: RegExp, guard: Guard): Translation {
  function span(first: number, last: number): string {
    const halves: Range = [Math.max(first, 0xd800) + SURROGATE_SHIFT, Math.min(last, 0xdfff) + SURROGATE_SHIFT];
    return written([[first, last]]) + (!unicode && halves[0] <= halves[1] ? written([halves]) : '');
  }

  function property({ key, value, negate }: AST.UnicodePropertyCharacterSet): string {
    const name = key === 'General_Category' ? value! : [key, value].filter(Boolean).join('=');
    if (/^[LMNPSZ][a-z]?$/.test(name)) return `\\${negate ? 'P' : 'p'}{${name}}`;
    guard(PROPERTY_SCAN_COST);
    if (!properties.has(name)) properties.set(name, rangesOf(new RegExp(`\\p{${name}}`, 'u'), LAST_CODE_POINT));
    return written(negate ? complement(properties.get(name)!) : properties.get(name)!);
  }

  /** What stands between the brackets of a class. */
  function members(node: AST.Node): string {
    if (node.type === 'Character') return span(node.value, node.value);
    if (node.type === 'CharacterClassRange') return span(node.min.value, node.max.value);
    if (node.type !== 'CharacterSet') throw new Error(`it has ${node.raw}`);
    if (node.kind === 'any') return written(complement(SETS.lineEnd));
    if (node.kind === 'property') return property(node);
    return written(node.negate ? complement(SETS[node.kind]) : SETS[node.kind]);
  }

  function characterClass(nodes: AST.Node[], negate: boolean): Translation {
    const inside = nodes.map(members).join('');
    // RE2 has no empty class.
    return single(inside ? `[${negate ? '^' : ''}${inside}]` : `[${negate ? '' : '^'}${span(0, LAST_CODE_POINT)}]`);
  }

  function assertion(node: AST.Assertion): Translation {
    if (node.kind === 'lookahead') throw new Error('it has a lookahead');
    if (node.kind !== 'lookbehind') return single(node.raw);
    const body = joined(node.alternatives.map(visit), '|');
    return { ...body, source: `(?<${node.negate ? '!' : '='}${body.source})` };
  }

  function visit(node: AST.Node): Translation {
    switch (node.type) {
      case 'Pattern':
      case 'Group':
      case 'CapturingGroup':
        if ('modifiers' in node && node.modifiers) throw new Error('it has a group with flags');
        return joined(node.alternatives.map(visit), '|');
      case 'Alternative':
        return joined(node.elements.map(visit), '');
      case 'Quantifier':
        return repeated(visit(node.element), node.min, node.max);
      case 'Assertion':
        return assertion(node);
      case 'Backreference':
        throw new Error('it has a backreference');
      case 'CharacterClass':
        return characterClass(node.elements, node.negate);
      default:
        return characterClass([node], false);
    }
  }

  return visit(new RegExpParser().parsePattern(source, 0, source.length, { unicode }));
}
