/** Where `Stats.stillFailed` stops counting, since it reads each delivery. */
export const MOST_STILL_FAILED = 10_000;
