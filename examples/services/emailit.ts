// Sends as Emailit does: the retries, the batches, the envelope and the signature are all Emailit's.
import { defineConfig, defineHmacSigner } from 'hookwright';

const signer = defineHmacSigner({
  name: 'emailit',
  signedText: '{timestamp}.{body}',
  headers: {
    'X-Emailit-Signature': '{signature}',
    'X-Emailit-Timestamp': '{timestamp}',
    'User-Agent': 'Emailit-Webhooks/2.0',
  },
});

export default defineConfig({
  defaultPolicy: 'persistent',
  signers: [signer],
  webhooks: {
    defaults: {
      signer: signer.name,
      format: 'BATCH',
      batchSize: 100,
      maxConcurrency: 1,
      envelope: { timestamp: null },
    },
    locked: ['signer', 'signatureScheme', 'format', 'envelope', 'batchSize', 'maxConcurrency'],
  },
});
