// Retries as Black Sheep Finance does. The headers and the envelope are a model to adapt.
import { defineConfig, defineHmacSigner } from 'hookwright';

const signer = defineHmacSigner({
  name: 'black-sheep-finance',
  prefix: 'sha256=',
  headers: { 'X-Webhook-Signature': '{signature}', 'X-Webhook-Event': '{eventType}', 'X-Webhook-Id': '{id}' },
});

export default defineConfig({
  defaultPolicy: 'steady',
  signers: [signer],
  webhooks: {
    defaults: { signer: signer.name, format: 'ENVELOPE', envelope: { id: 'id', timestamp: 'created_at' } },
    locked: ['signer', 'signatureScheme', 'format', 'envelope'],
  },
});
