import type { LockableField } from '../../../src/base/webhook-rules.ts';
import { useAccess } from '../api/access.ts';
import { graphql, type ResultOf } from '../api/graphql.ts';
import { useRead } from '../api/reading.ts';

/** What the operator has laid down, and what there is to choose from. */
const ReadRules = graphql(`
  query WebhookRules {
    webhookRules {
      locked
      httpsOnly
      signers
      defaults {
        subscribedEvents
        format
        batchSize
        signer
        signatureScheme
        maxConcurrency
        ratePerSecond
        ordered
        envelope {
          id
          type
          timestamp
          data
        }
      }
    }
  }
`);

export type Rules = ResultOf<typeof ReadRules>['webhookRules'];

export function useRules(): Rules | undefined {
  return useRead(ReadRules, {}).data?.webhookRules;
}

/** The destination whose consumer fetches its events. */
export const POLL = 'poll';

const POLL_FIELDS = ['destination', 'description', 'uid', 'metadata', 'subscribedEvents', 'channels', 'filter'];
const URL_FIELDS = ['headers', 'oauth2', 'tls'];

/** Whether an input's field means anything for this kind of destination. `use` is empty for a URL. */
export function applies(field: string, use: string): boolean {
  if (use === POLL) return POLL_FIELDS.includes(field);
  return !use || !URL_FIELDS.includes(field);
}

/** Whether this key may set a field, for this kind of destination. Until the rules are known, only an admin may. */
export function useMaySet(use = ''): (field: LockableField) => boolean {
  const { isAdmin } = useAccess();
  const locked = useRules()?.locked;
  return (field) => applies(field, use) && (isAdmin || locked?.includes(field) === false);
}
