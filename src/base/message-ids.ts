import { badInput } from './errors.ts';

/**
 * A message id travels in a header, and is signed as `id.timestamp.body`. With a full stop in it, one signature would
 * fit more than one request. Postgres reads this pattern too.
 */
export const MESSAGE_ID = /^[!-,/-~-]+$/;

export const MESSAGE_ID_RULE =
  'must be 1 to 255 printable ASCII characters without spaces or ".", such as "msg_2Kq7", since it is sent in a header and signed.';

export function checkMessageId(field: string, id: string): string {
  if (id.length > 255 || !MESSAGE_ID.test(id)) throw badInput(field, MESSAGE_ID_RULE);
  return id;
}
