import { z } from 'zod';
import { LOCKABLE_FIELDS } from '../base/webhook-rules.ts';
import { flag, oneOf, text, wholeNumber } from './values.ts';

const count = wholeNumber(1, Number.MAX_SAFE_INTEGER);

/** Only the types. The service checks the values when it starts, as it checks those of any webhook. */
const defaults = z.strictObject({
  subscribedEvents: z.array(text, 'must be a list such as ["invoice.*"]').optional(),
  format: oneOf(['ENVELOPE', 'RAW', 'BATCH', 'CLOUDEVENTS']).optional(),
  envelope: z
    .strictObject({ id: text.nullish(), type: text.nullish(), timestamp: text.nullish(), data: text.optional() })
    .optional(),
  batchSize: count.optional(),
  signer: text.optional(),
  signatureScheme: oneOf(['HMAC', 'ED25519']).optional(),
  maxConcurrency: count.optional(),
  ratePerSecond: z.number('must be a number').optional(),
  ordered: flag.optional(),
});

export const webhooks = z.strictObject({
  defaults: defaults.prefault({}),
  locked: z.array(oneOf(LOCKABLE_FIELDS), 'must be a list such as ["signer"]').default([]),
  httpsOnly: flag.default(false),
});
