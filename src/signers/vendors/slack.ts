import { defineHmacSigner } from '../hmac.ts';

export const slack = defineHmacSigner({
  name: 'slack',
  signedText: 'v0:{timestamp}:{body}',
  prefix: 'v0=',
  headers: { 'X-Slack-Signature': '{signature}', 'X-Slack-Request-Timestamp': '{timestamp}' },
});
