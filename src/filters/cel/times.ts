/** RFC 3339, and what Postgres, Java and strftime write for it: no seconds, or an offset with no minutes or colon. */
const TIME = /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?(z|([+-])(\d\d)(?::?(\d\d))?)?)?$/i;
const EXAMPLE = '"2026-05-01T10:00:00Z"';
const MIN_SECONDS = -62_135_596_800;
const MAX_SECONDS = 253_402_300_799;

/** The library's timestamp is a Date, which ends at the millisecond. CEL's goes on to the nanosecond. */
type Time = Date & { extraNanos?: number };

export function parseTime(text: string): Time {
  const [, date, hour = 0, minute = 0, second = 0, fraction = '', zone, sign, zoneHour = 0, zoneMinute = 0] =
    TIME.exec(text) ?? [];
  const midnight = new Date(`${date}T00:00:00Z`);
  // Date reads 30 February as a day in March. Second 60 is a leap second.
  const isDay = date && midnight.getUTCDate() === Number(date.slice(-2));
  if (!isDay || +hour > 23 || +minute > 59 || +second > 60 || +zoneHour > 23 || +zoneMinute > 59) {
    throw new Error(`timestamp() needs an RFC 3339 time, such as ${EXAMPLE}`);
  }
  if (!zone) throw new Error(`timestamp() got a time with no zone; it needs Z or an offset, as in ${EXAMPLE}`);
  const offset = (sign === '-' ? -1 : 1) * (+zoneHour * 60 + +zoneMinute);
  const nanos = Number(fraction.slice(0, 9).padEnd(9, '0'));
  const seconds = (+hour * 60 + +minute - offset) * 60 + +second;
  const time: Time = new Date(midnight.getTime() + seconds * 1000 + Math.floor(nanos / 1e6));
  time.extraNanos = nanos % 1e6;
  return time;
}

/** A Unix time in a payload is a double, like every JSON number. */
export function timeOfSeconds(seconds: number): Time {
  if (seconds >= MIN_SECONDS && seconds <= MAX_SECONDS) return new Date(Math.round(seconds * 1000));
  throw new Error('timestamp() needs a Unix time in seconds, of the years 1 to 9999');
}

export function formatTime(time: Time): string {
  const nanos = String(time.extraNanos ?? 0).padStart(6, '0');
  return `${`${time.toISOString().slice(0, -1)}${nanos}`.replace(/\.?0*$/, '')}Z`;
}

export function compareTimes(a: Time, b: Time): number {
  return a.getTime() - b.getTime() || (a.extraNanos ?? 0) - (b.extraNanos ?? 0);
}
