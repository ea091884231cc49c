import { unescape } from 'node:querystring';
import { decodeHTMLStrict } from 'entities';

/** One way in which a text can spell characters. */
export interface Escaping {
  /** Matches the escape of one character. */
  pattern: RegExp;
  decode: (escape: string) => string;
}

/** Outermost first: a URL may stand in a page, and the page in a JSON string. */
export const ESCAPINGS: Escaping[] = [
  { pattern: /\\(?:u[\da-fA-F]{4}|["\\/t])/g, decode: (escape) => JSON.parse(`"${escape}"`) as string },
  { pattern: /&#?\w{1,31};/g, decode: (escape) => decodeHTMLStrict(escape) },
  { pattern: /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}/gi, decode: (escape) => unescape(escape) },
];

/** The start of an escape, at the end of a text that was cut. */
export const CUT_ESCAPE = /(?:%[\da-f]?|&#?\w{0,31}|\\(?:u[\da-f]{0,3})?)$/i;

export function decode(text: string, escaping: Escaping): string {
  return text.replace(escaping.pattern, escaping.decode);
}

/** For each position in the decoded text, its end included, the position in `text` that it came from. */
export function sourceOffsets(text: string, escaping: Escaping): number[] {
  const offsets: number[] = [];
  let at = 0;
  for (const { 0: escape, index } of text.matchAll(escaping.pattern)) {
    const decoded = escaping.decode(escape);
    if (decoded === escape) continue;
    while (at < index) offsets.push(at++);
    for (let i = 0; i < decoded.length; i++) offsets.push(index);
    at += escape.length;
  }
  while (at <= text.length) offsets.push(at++);
  return offsets;
}
