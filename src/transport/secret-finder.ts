import { CUT_ESCAPE } from './escapes.ts';

/** Shorter text turns up in responses by chance, and masking it would show what it is. */
export const LEAST_CHARS = 6;
/**
 * This much of a secret's start counts as the secret, so that no long comparison is made again at the next position.
 */
const ENOUGH_CHARS = 32;

export type Span = [start: number, end: number];

interface Secret {
  text: string;
  /** How much of it must match: less than all if it is long, or starts with another secret. */
  enoughChars: number;
}

function commonLength(text: string, secret: string): number {
  let length = 0;
  while (length < secret.length && text[length] === secret[length]) length++;
  return length;
}

/** Finds any of many secrets in one pass. A tenant chooses both them and the text, so the time must stay linear. */
export class SecretFinder {
  private readonly sorted: Secret[] = [];
  private readonly firstChars = new Set<string>();

  constructor(secrets: string[]) {
    let shortest: string | undefined;
    for (const text of secrets.toSorted()) {
      if (shortest === undefined || !text.startsWith(shortest)) shortest = text;
      this.sorted.push({ text, enoughChars: Math.min(shortest.length, ENOUGH_CHARS) });
      this.firstChars.add(text[0]!);
    }
  }

  /** The log keeps only the start of a long text, so a secret that the text's end cuts off is found too. */
  find(text: string): Span[] {
    const spans: Span[] = [];
    const cutAt = CUT_ESCAPE.exec(text)?.index ?? text.length;
    for (let at = 0; at + LEAST_CHARS <= text.length; at++) {
      if (!this.firstChars.has(text[at]!)) continue;
      const rest = text.slice(at);
      let end = at;
      for (const secret of this.nearestTo(rest)) {
        const length = commonLength(rest, secret.text);
        if (length >= LEAST_CHARS && length < secret.text.length && at + length >= cutAt) end = text.length;
        else if (length >= secret.enoughChars) end = Math.max(end, at + length);
      }
      if (end === at) continue;
      spans.push([at, end]);
      at = end - 1;
    }
    return spans;
  }

  /** The secrets that sort just before and after the text. No other shares a longer start with it. */
  private nearestTo(text: string): Secret[] {
    let [low, high] = [0, this.sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.sorted[middle]!.text <= text) low = middle + 1;
      else high = middle;
    }
    return this.sorted.slice(Math.max(0, low - 1), low + 1);
  }
}
