import { defineHmacSigner } from '../hmac.ts';

export const shopify = defineHmacSigner({
  name: 'shopify',
  encoding: 'base64',
  headers: {
    'X-Shopify-Hmac-Sha256': '{signature}',
    'X-Shopify-Topic': '{eventType}',
    'X-Shopify-Event-Id': '{id}',
    'X-Shopify-Webhook-Id': '{deliveryId}',
  },
});
