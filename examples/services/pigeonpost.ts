// Retries as PigeonPost does, with its X-Email-Engine-Delivery. The signature and the envelope are a model to adapt.
import { defineConfig, defineHmacSigner } from 'hookwright';

const signer = defineHmacSigner({
  name: 'pigeonpost',
  signedText: '{timestamp}.{body}',
  headers: {
    'X-Email-Engine-Signature': '{signature}',
    'X-Email-Engine-Timestamp': '{timestamp}',
    // The same on every retry.
    'X-Email-Engine-Delivery': '{deliveryId}',
  },
});

export default defineConfig({
  defaultPolicy: 'doubling',
  signers: [signer],
  webhooks: {
    defaults: { signer: signer.name, format: 'ENVELOPE', envelope: { id: 'id' } },
    locked: ['signer', 'signatureScheme', 'format', 'envelope'],
  },
});
