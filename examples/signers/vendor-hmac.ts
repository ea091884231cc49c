import { createHmac } from 'node:crypto';
import { defineSigner } from 'hookwright';

/** Keeps the headers that Acme's customers verified before it moved to Hookwright. */
export default defineSigner({
  name: 'vendor-hmac',
  safeToLog: ['X-Acme-Signature', 'X-Acme-Timestamp', 'X-Acme-Delivery'],
  sign({ id, deliveryId, timestamp, body, keys }) {
    // The header has room for one signature. The oldest live key keeps customers working until a rotation's overlap ends.
    const key = keys.at(-1);
    const headers: Record<string, string> = {};
    if (key) {
      headers['X-Acme-Signature'] = createHmac('sha256', key).update(`${timestamp}.`).update(body).digest('hex');
      headers['X-Acme-Timestamp'] = String(timestamp);
      headers['X-Acme-Delivery'] = deliveryId ?? id;
    }
    return headers;
  },
});
