export interface Clock {
  /** Whole milliseconds since the epoch. */
  now(): number;
}

/** A number from 0 up to, but not including, 1. */
export type Random = () => number;
