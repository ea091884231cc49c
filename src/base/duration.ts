const SECOND_MS = 1000;
const MINUTE_MS = 60 * SECOND_MS;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

/** Largest first. The first name is the one that we print. */
const PRINTED_UNITS: [ms: number, names: string[]][] = [
  [DAY_MS, ['d', 'day', 'days']],
  [HOUR_MS, ['h', 'hr', 'hrs', 'hour', 'hours']],
  [MINUTE_MS, ['m', 'min', 'mins', 'minute', 'minutes']],
  [SECOND_MS, ['s', 'sec', 'secs', 'second', 'seconds']],
  [1, ['ms', 'msec', 'millisecond', 'milliseconds']],
];
const UNITS: typeof PRINTED_UNITS = [[7 * DAY_MS, ['w', 'week', 'weeks']], ...PRINTED_UNITS];
const MS_BY_UNIT = new Map(UNITS.flatMap(([ms, names]) => names.map((name) => [name, ms] as const)));

const MAX_CHARS = 100;
/** Keeps any date plus a duration within what JavaScript and Postgres can hold. */
const MAX_DAYS = 36_500;
const TERM = /(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)(?:,(?=\s))?\s*/giy;
const EXAMPLES = 'such as "30s", "2 minutes" or "1h30m"';

function unitMs(unit: string, quoted: string): number {
  if (unit === 'M') throw new Error(`${quoted} is ambiguous; write "m" for minutes, or "30d" for a month`);
  const ms = MS_BY_UNIT.get(unit.toLowerCase());
  if (ms) return ms;
  const cure = /^(mo|y)/i.test(unit) ? 'months and years vary, so count days, as in "30d"' : 'use ms, s, m, h, d or w';
  throw new Error(`${quoted} has the unknown unit "${unit}"; ${cure}`);
}

/** Whole milliseconds. Throws an Error that names the cause. */
export function parseDuration(text: string): number {
  const clean = text.trim();
  if (clean.length > MAX_CHARS) throw new Error(`a duration has at most ${MAX_CHARS} characters`);
  const quoted = JSON.stringify(clean);
  if (clean.startsWith('-')) throw new Error(`${quoted} is negative; give a length of time ${EXAMPLES}`);
  if (/^\d+(\.\d+)?$/.test(clean)) throw new Error(`${quoted} needs a unit, as in "${clean}s" or "${clean}m"`);

  const terms = [...clean.matchAll(TERM)];
  if (!clean || terms.map(([term]) => term).join('') !== clean) {
    throw new Error(`${quoted} is not a duration; give a number and a unit, ${EXAMPLES}`);
  }
  const ms = terms.reduce((sum, [, amount, unit]) => sum + Number(amount) * unitMs(unit!, quoted), 0);
  if (ms > MAX_DAYS * DAY_MS) throw new Error(`${quoted} is too long; the most is ${MAX_DAYS}d`);
  return Math.round(ms);
}

/** Exact to the millisecond, such as `1h 30m`; `parseDuration` reads it back. */
export function formatDuration(ms: number): string {
  const terms: string[] = [];
  let restMs = Math.round(ms);
  for (const [sizeMs, [name]] of PRINTED_UNITS) {
    if (restMs >= sizeMs) terms.push(`${Math.floor(restMs / sizeMs)}${name}`);
    restMs %= sizeMs;
  }
  return terms.join(' ') || '0s';
}

/** For people: from a minute up, it leaves the milliseconds out. */
export function formatRoughly(ms: number): string {
  return formatDuration(ms < MINUTE_MS ? ms : Math.round(ms / SECOND_MS) * SECOND_MS);
}
