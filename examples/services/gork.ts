// Sends as Gork does. The retries, the signature and X-Gork-Delivery are Gork's; the envelope is a model to adapt.
import { defineConfig, defineHmacSigner } from 'hookwright';

const signer = defineHmacSigner({
  name: 'gork',
  signedText: '{timestamp}.{body}',
  // There is no separator, because Gork's library reads only one v1 entry.
  prefix: 'v1=',
  headers: {
    'X-Gork-Signature': 't={timestamp},{signature}',
    // The same for one webhook, event and attempt.
    'X-Gork-Delivery': '{attemptId}',
  },
});

export default defineConfig({
  defaultPolicy: 'strict',
  signers: [signer],
  webhooks: {
    defaults: { signer: signer.name, format: 'ENVELOPE', envelope: { id: 'id' } },
    locked: ['signer', 'signatureScheme', 'format', 'envelope'],
  },
});
