import { graphql, type Named, type ResultOf } from '../api/graphql.ts';

export const AttemptFields = graphql(`
  fragment Attempt on Attempt {
    id
    cycle
    number
    url
    createdAt
    latencyMs
    errorCode
    error
    requestBody
    responseStatus
    responseBody
    requestHeaders {
      name
      value
    }
    responseHeaders {
      name
      value
    }
    decision {
      policyName
      policyVersion
      rule
      retryAt
      reason
    }
  }
`);

export type Attempt = ResultOf<typeof AttemptFields>;

/** The log's entries for which no request was made. */
const UNSENT_TITLES: Partial<Record<Named<'AttemptError'>, string>> = {
  HALTED: 'Halted',
  FILTER: 'Filter undecided',
  TRANSFORM: 'Transform failed',
};

const unsentTitleOf = ({ errorCode }: Attempt): string | undefined =>
  errorCode ? UNSENT_TITLES[errorCode] : undefined;

export function madeRequest(attempt: Attempt): boolean {
  // A failure of the token server counts as an attempt, but nothing went to the receiver.
  return unsentTitleOf(attempt) === undefined && attempt.errorCode !== 'OAUTH2';
}

/** For any other destination, the status is only the one that means the same in HTTP. */
export function isOverHttp({ url }: Attempt): boolean {
  return /^https?:/.test(url);
}

export function titleOf(attempt: Attempt): string {
  const { cycle, number } = attempt;
  return `${unsentTitleOf(attempt) ?? `Attempt ${number}`}${cycle > 1 ? ` of cycle ${cycle}` : ''}`;
}
