import { randomInt } from 'node:crypto';
import type { Clock } from './clock.ts';

export type IdPrefix = 'evt' | 'dlv' | 'bat' | 'whk' | 'key' | 'ntc' | 'rec' | 'aud' | 'wrk';

const RADIX = 32;
const TIME_START = 'evt_'.length;
const TIME_DIGITS = 9;
const COUNTER_DIGITS = 3;
const TAG_DIGITS = 7;

function digits(value: number, length: number): string {
  return value.toString(RADIX).padStart(length, '0');
}

/**
 * Makes ids that sort by time: a prefix, then the millisecond, a counter and a random tag of this process, in base 32.
 * A row's `createdAt` is the time in its id, so a range of times is a range of ids and needs no index of its own.
 */
export class Ids {
  private readonly tag = digits(randomInt(RADIX ** TAG_DIGITS), TAG_DIGITS);
  private timeMs = 0;
  private time = '';
  private counter = 0;

  constructor(private readonly clock: Clock) {}

  next(prefix: IdPrefix): string {
    const isFull = ++this.counter === RADIX ** COUNTER_DIGITS;
    const timeMs = Math.max(this.clock.now(), this.timeMs + Number(isFull));
    if (timeMs > this.timeMs) {
      this.timeMs = timeMs;
      this.time = digits(timeMs, TIME_DIGITS);
      this.counter = 0;
    }
    return `${prefix}_${this.time}${digits(this.counter, COUNTER_DIGITS)}${this.tag}`;
  }
}

export function msOfId(id: string): number {
  return parseInt(id.slice(TIME_START, TIME_START + TIME_DIGITS), RADIX);
}

export function timeOfId(id: string): Date {
  return new Date(msOfId(id));
}

/** Sorts after every id made before `timeMs`, and before every other. */
export function idBoundary(prefix: IdPrefix, timeMs: number): string {
  return `${prefix}_${digits(Math.min(Math.max(timeMs, 0), RADIX ** TIME_DIGITS - 1), TIME_DIGITS)}`;
}

/** Derived and not random, so that an attempt sent again after a crash has the same id. */
export function attemptId(deliveryId: string, cycle: number, number: number | 'halt'): string {
  return `att_${deliveryId.slice(TIME_START)}_${cycle}_${number}`;
}
