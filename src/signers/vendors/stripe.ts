import { defineHmacSigner } from '../hmac.ts';

export const stripe = defineHmacSigner({
  name: 'stripe',
  signedText: '{timestamp}.{body}',
  prefix: 'v1=',
  separator: ',',
  headers: { 'Stripe-Signature': 't={timestamp},{signature}' },
});
