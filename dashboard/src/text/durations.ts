/** The space between a unit and the next number. */
const BETWEEN_TERMS = /(?<=[a-z])\s+(?=[\d.])/i;
/** Units that only get smaller, as in `1h 30m`. */
const ONE_DURATION = /^(\d+w)?(\d+d)?(\d+h)?(\d+m)?(\d+s)?(\d+ms)?$/i;

function isOneDuration(text: string): boolean {
  return ONE_DURATION.test(text.replace(/\s*(ms(?=ec|\b)|[a-z])[a-z]*\s*/gi, '$1'));
}

/** Commas or spaces separate the durations. Between commas, `1h 30m` is one. */
export function splitDurations(text: string): string[] {
  const parts = text.split(',').map((part) => part.trim());
  return parts
    .flatMap((part) => (parts.length > 1 && isOneDuration(part) ? [part] : part.split(BETWEEN_TERMS)))
    .filter(Boolean);
}

/** `splitDurations` reads as many back. */
export function joinDurations(durations: string[]): string {
  return durations.map((duration) => duration.split(BETWEEN_TERMS).join('')).join(', ');
}
