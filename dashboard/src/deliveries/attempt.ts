import { graphql, type ResultOf } from '../api/graphql.ts';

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

export function titleOf({ cycle, number, errorCode }: Attempt): string {
  return `${errorCode === 'HALTED' ? 'Halted' : `Attempt ${number}`}${cycle > 1 ? ` of cycle ${cycle}` : ''}`;
}
