/* For applications. It imports nothing, so it loads neither the server nor a database driver. */

/** A pg `Client` or `PoolClient`, or a TypeORM `EntityManager` or `QueryRunner`. */
export interface Transaction {
  query(sql: string, values: (string | string[] | null)[]): Promise<unknown>;
}

export interface OutboxEvent {
  /** Such as `invoice.paid`. */
  type: string;
  /** A string is taken as JSON text and sent byte for byte. Anything else goes through `JSON.stringify`. */
  payload: unknown;
  /** Default: `default`. */
  tenantId?: string | null;
  idempotencyKey?: string | null;
  orderingKey?: string | null;
  /** Your own id, which receivers get as `webhook-id`. Unique within the tenant. */
  messageId?: string | null;
  /** A webhook that has channels gets the event only if they share one. */
  channels?: string[] | null;
  /** A W3C trace context. An invalid one is ignored. */
  traceparent?: string | null;
}

type Rows = { id: string }[];

/** The driver would quietly replace half of a surrogate pair, and so change a payload or merge two keys. */
function textOf(field: string, text: string | null | undefined): string | null {
  if (text == null) return null;
  if (typeof text === 'string' && text.isWellFormed() && !text.includes('\0')) return text;
  throw new TypeError(`${field}: must be a string without a NUL or half of a surrogate pair.`);
}

function channelsOf(channels: string[] | null | undefined): string[] | null {
  if (channels == null) return null;
  if (!Array.isArray(channels)) throw new TypeError('channels: must be an array of strings.');
  return channels.length > 0 ? channels.map((channel) => textOf('channels', channel) ?? '') : null;
}

/** Publishes the event if, and only if, the transaction commits. Returns the event's id. */
export async function publish(transaction: Transaction, event: OutboxEvent): Promise<string> {
  const { type, payload, tenantId, idempotencyKey, orderingKey, messageId, channels, traceparent } = event;
  const json = typeof payload === 'string' ? payload : JSON.stringify(payload);
  const fields = { type, payload: json, tenantId, idempotencyKey, orderingKey };
  const first = Object.entries(fields).map(([field, text]) => textOf(field, text));
  // Whatever is not printable ASCII is no traceparent, and might be text that Postgres refuses.
  const trace = traceparent && /^[ -~]+$/.test(traceparent) ? traceparent : null;
  const later = [textOf('messageId', messageId), channelsOf(channels), trace];
  // An outbox of version 1 takes only the first five.
  const values = later.some((value) => value !== null) ? [...first, ...later] : first;
  const parameters = values.map((_, index) => `$${index + 1}`).join(', ');
  const result = await transaction.query(`select hookwright.publish(${parameters}) as id`, values);
  // TypeORM gives the rows, and pg a result that holds them.
  return (Array.isArray(result) ? (result as Rows) : (result as { rows: Rows }).rows)[0]!.id;
}
