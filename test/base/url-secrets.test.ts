import { expect, test } from '@jest/globals';
import { maskUrl, maskUrlsIn, secretsInUrl } from '../../src/base/url-secrets.ts';

const UUID = '3f2b8c1e-7a4d-4e9b-b0c6-5d1e2f3a4b5c';

test.each([
  [
    'https://hooks.slack.com/services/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',
    'https://hooks.slack.com/services/****/****/****',
  ],
  [
    'https://discord.com/api/webhooks/112233445566778899/made-Up_x7Qr2TmZ9pLk4Vw8Yb?wait=true',
    'https://discord.com/api/webhooks/****/****?wait=****',
  ],
  [
    `https://acme.webhook.office.com/webhookb2/${UUID}@${UUID}/IncomingWebhook/9c1d7e5f3a2b4c6d/${UUID}`,
    'https://acme.webhook.office.com/webhookb2/****/IncomingWebhook/****/****',
  ],
  ['https://hooks.zapier.com/hooks/catch/1234567/3k9xq2m/', 'https://hooks.zapier.com/hooks/catch/****/****/'],
  ['https://hooks.zapier.com/hooks/catch/1234567/obura/', 'https://hooks.zapier.com/hooks/catch/****/****/'],
  [
    'https://api.telegram.org/bot123456:AAmadeUp7Qr2TmZ9/sendMessage?chat_id=-100',
    'https://api.telegram.org/****/sendMessage?chat_id=****',
  ],
  [
    'https://b.s3.amazonaws.com/inbox?X-Amz-Credential=AKID%2F2026&X-Amz-Signature=9c1d7e',
    'https://b.s3.amazonaws.com/inbox?X-Amz-Credential=****&X-Amz-Signature=****',
  ],
  ['https://example.com/with/key/opensesame', 'https://example.com/with/key/****'],
  ['https://example.com/qwhzkrtplmav', 'https://example.com/****'],
  ['https://example.com/shops/1234567/webhooks', 'https://example.com/shops/****/webhooks'],
  ['https://KEY:x@example.com:8443/in', 'https://****:****@example.com:8443/in'],
  ['https://KEY@[::1]/in?sesame&c2VzYW1lMQ==&a=b=c&empty=', 'https://****@[::1]/in?****&****&a=****&empty='],
  ['/login?next=%2Fhooks#token', '/login?next=****#****'],
])('%s is masked, and masking it again changes nothing', (url, masked) => {
  expect(maskUrl(url)).toBe(masked);
  expect(maskUrl(masked)).toBe(masked);
});

test.each([
  'https://example.com',
  'http://localhost:3000/',
  'https://example.com/api/v1beta1/webhooks/order-created',
  'https://example.com/2024-01-01/oauth2/payment_notifications/index.php',
  'https://example.com/API/StripeWebhook/42',
])('%s is shown whole', (url) => {
  expect(maskUrl(url)).toBe(url);
  expect(secretsInUrl(url)).toEqual([]);
});

test('URLs in a text are masked, and its punctuation is kept', () => {
  expect(
    maskUrlsIn('Moved to https://a.example/?k=1. See (http://b.example/x7Qr2TmZ9), "https://c.example/?k=2"'),
  ).toBe('Moved to https://a.example/?k=****. See (http://b.example/****), "https://c.example/?k=****"');
});

test('the secrets of a URL come as written and decoded, and a mask is none', () => {
  expect(secretsInUrl('https://KEY:****@example.com/in/x7Qr2TmZ9?sig=a%2Fb')).toEqual([
    'x7Qr2TmZ9',
    'a%2Fb',
    'KEY',
    'a/b',
  ]);
});

test('of hundreds of query values, only the longest are searched for', () => {
  const query = Array.from({ length: 300 }, (_, n) => `p=value${n}`).join('&');
  const secrets = secretsInUrl(`https://example.com/?${query}&sig=x7Qr2TmZ9pLk4`);
  expect(secrets).toHaveLength(24);
  expect(secrets[0]).toBe('x7Qr2TmZ9pLk4');
});
