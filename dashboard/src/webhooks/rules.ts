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

/** Whether this key may set a field. Until the rules are known, only an admin may. */
export function useMaySet(): (field: LockableField) => boolean {
  const { isAdmin } = useAccess();
  const locked = useRules()?.locked;
  return (field) => isAdmin || locked?.includes(field) === false;
}
