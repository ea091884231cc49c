/* For applications. It imports nothing, so it loads neither the server nor a database driver. */

/** A pg `Client` or `PoolClient`, or a TypeORM `EntityManager` or `QueryRunner`. */
export interface Transaction {
  query(sql: string, values: (string | null)[]): Promise<unknown>;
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
}

type Rows = { id: string }[];

/** The driver would quietly replace half of a surrogate pair, and so change a payload or merge two keys. */
function textOf(field: string, text: string | null | undefined): string | null {
  if (text == null) return null;
  if (typeof text === 'string' && text.isWellFormed() && !text.includes('\0')) return text;
  throw new TypeError(`${field}: must be a string without a NUL or half of a surrogate pair.`);
}

/** Publishes the event if, and only if, the transaction commits. Returns the event's id. */
export async function publish(transaction: Transaction, event: OutboxEvent): Promise<string> {
  const { type, payload, tenantId, idempotencyKey, orderingKey } = event;
  const json = typeof payload === 'string' ? payload : JSON.stringify(payload);
  const fields = { type, payload: json, tenantId, idempotencyKey, orderingKey };
  const values = Object.entries(fields).map(([field, text]) => textOf(field, text));
  const result = await transaction.query('select hookwright.publish($1, $2, $3, $4, $5) as id', values);
  // TypeORM gives the rows, and pg a result that holds them.
  return (Array.isArray(result) ? (result as Rows) : (result as { rows: Rows }).rows)[0]!.id;
}
