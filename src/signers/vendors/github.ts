import { defineHmacSigner } from '../hmac.ts';

export const github = defineHmacSigner({
  name: 'github',
  prefix: 'sha256=',
  headers: { 'X-Hub-Signature-256': '{signature}', 'X-GitHub-Event': '{eventType}', 'X-GitHub-Delivery': '{id}' },
});
