import { formatDuration } from '../../../src/base/duration.ts';

const numbers = new Intl.NumberFormat();
const DAY_AND_TIME = { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const minutes = new Intl.DateTimeFormat(undefined, DAY_AND_TIME);
const seconds = new Intl.DateTimeFormat(undefined, { ...DAY_AND_TIME, second: '2-digit' });
const days = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
/** Further off than this, the year matters and the time of day does not. */
const NEAR_MS = 180 * 86_400_000;

export const NONE = '–';

export function formatCount(count: number): string {
  return numbers.format(count);
}

export function countOf(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function formatTime(time: string, isToTheMinute = false): string {
  const date = new Date(time);
  if (Math.abs(date.getTime() - Date.now()) > NEAR_MS) return days.format(date);
  return (isToTheMinute ? minutes : seconds).format(date);
}

/** For a sentence of the server's, which gives its times in UTC. */
export function withLocalTimes(text: string): string {
  return text.replace(/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z/g, (time) =>
    Date.parse(time) ? formatTime(time) : time,
  );
}

/** Its two largest units, such as `3d 7h`. */
export function formatSpan(ms: number): string {
  const rounded = ms < 1000 ? Math.max(ms, 0) : Math.round(ms / 1000) * 1000;
  return formatDuration(rounded).split(' ').slice(0, 2).join(' ');
}

export function formatLatency(ms: number | null): string {
  return ms === null ? NONE : `${formatCount(ms)} ms`;
}

/** `BLOCKED_ADDRESS` and `blockedAddress` both become `Blocked address`. */
export function inWords(name: string): string {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function withoutScheme(url: string): string {
  return url.replace(/^https?:\/\//, '');
}
