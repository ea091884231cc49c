import { createHmac } from 'node:crypto';
import { defineSigner } from 'hookwright';

const READABLE = /^[^\p{Cc}\uFFFD]+$/u;

/** Keeps the headers that Acme's customers verified before it moved to Hookwright. */
export default defineSigner({
  name: 'vendor-hmac',
  safeToLog: ['X-Acme-Signature', 'X-Acme-Timestamp', 'X-Acme-Delivery'],
  sign({ id, deliveryId, timestamp, body, secrets, keys }): Record<string, string> {
    // The header has room for one signature. The oldest live secret keeps customers working until the overlap ends.
    const secret = secrets.filter((one) => !one.startsWith('whsk_')).at(-1);
    if (!secret) return {};
    // Customers use the text that they were given: the secret itself, unless it wraps their text as whsec_BASE64.
    const unwrapped = String(keys.at(-1));
    const key = READABLE.test(unwrapped) ? unwrapped : secret;
    return {
      'X-Acme-Signature': createHmac('sha256', key).update(`${timestamp}.`).update(body).digest('hex'),
      'X-Acme-Timestamp': String(timestamp),
      'X-Acme-Delivery': deliveryId ?? id,
    };
  },
});
