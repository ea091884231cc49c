const SECONDS = /^\d+(\.\d+)?$/;
/** The three forms of HTTP date. `Date.parse` alone finds a date in almost any text. */
const HTTP_DATE = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? [\w -]+ \d\d:\d\d:\d\d (gmt|utc|[+-]\d{4}|(?<year>\d{4}))$/i;

/** The wait that a Retry-After header asks for; null when it is absent, junk, zero or past. */
export function parseRetryAfter(header: string | undefined, nowMs: number): number | null {
  const text = header?.trim() ?? '';
  const waitMs = SECONDS.test(text) ? Number(text) * 1000 : parseHttpDate(text) - nowMs;
  return waitMs > 0 ? waitMs : null;
}

function parseHttpDate(text: string): number {
  const match = HTTP_DATE.exec(text);
  if (!match) return NaN;
  // The form that ends in the year names no zone, and would be read as local time.
  return Date.parse(match.groups?.year ? `${text} GMT` : text);
}
