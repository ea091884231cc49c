import { countOf, formatSpan } from '../text/format.ts';

export function scheduleInWords(schedule: { elapsedSeconds: number }[]): string {
  const span = schedule.length > 1 ? ` over ${formatSpan(schedule.at(-1)!.elapsedSeconds * 1000)}` : '';
  return countOf(schedule.length, 'attempt') + span;
}
