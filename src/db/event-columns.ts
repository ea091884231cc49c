import { snakeCase } from 'typeorm/util/StringUtils.js';
import type { EventFields } from '../entities/event-fields.ts';

export type EventRow = Required<Omit<EventFields, 'createdAt'>>;

/** For a `Rowset`. Every table that holds events has these: `event`, `deferred_event`, `refused_event` and `outbox`. */
export const EVENT_COLUMNS = {
  id: 'text',
  tenantId: 'text',
  type: 'text',
  idempotencyKey: 'text',
  orderingKey: 'text',
  messageId: 'text',
  channels: 'text[]',
  traceparent: 'text',
  payload: 'text',
} as const satisfies Record<keyof EventRow, string>;

const FIELDS = Object.keys(EVENT_COLUMNS);

function selectList(fields: string[]): string {
  return fields.map((field) => `${snakeCase(field)} as "${field}"`).join(', ');
}

/** For the column list of an insert. */
export const EVENT_COLUMN_NAMES = FIELDS.map(snakeCase).join(', ');

/** Selects an `EventRow`. */
export const EVENT_ROW = selectList(FIELDS);

export const EVENT_ROW_WITHOUT_PAYLOAD = selectList(FIELDS.filter((field) => field !== 'payload'));
