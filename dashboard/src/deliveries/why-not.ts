import { graphql, type Named, type ResultOf } from '../api/graphql.ts';
import { formatSpan, formatTime, inWords, withLocalTimes } from '../text/format.ts';

export const AskWhyNot = graphql(`
  query WhyNot($eventId: ID!, $webhookId: ID!) {
    whyNot(eventId: $eventId, webhookId: $webhookId) {
      reason
      message
      at
      isInferred
      delivery {
        id
      }
    }
  }
`);

export type WhyNot = NonNullable<ResultOf<typeof AskWhyNot>['whyNot']>;

/** The reasons whose `at` is when the next request may leave. */
const TIMED: Named<'WhyNotReason'>[] = ['BACKOFF', 'SLOWED', 'PROBING'];

/** The server's answer, with local times and the names of this app's buttons. */
export function whyNotInWords(
  { reason, message, at }: Pick<WhyNot, 'reason' | 'message' | 'at'>,
  nowMs: number,
): string {
  const waitMs = at && TIMED.includes(reason) ? Date.parse(at) - nowMs : 0;
  const when = waitMs > 0 && `in ${formatSpan(waitMs)}, on ${formatTime(at!)}.`;
  if (when && reason === 'BACKOFF') return `Next attempt ${when}`;
  const text = withLocalTimes(message)
    .replace('attemptNow', 'Retry now')
    .replace(/(?<=\b(?:[Uu]se|or) )(enable|recover|retry)\b/g, inWords);
  return when ? `${text} The next request may leave ${when}` : text;
}
