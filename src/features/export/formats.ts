import { stringify } from 'csv-stringify/sync';
import type { EXPORTS } from './export.ts';

export type Log = keyof typeof EXPORTS;

/** How records become text: `start`, the rows with `between` between them, and `end`. */
export interface Format {
  contentType: string;
  start: string;
  between: string;
  end: string;
  /** The whole text when there are no records. */
  empty: string;
  /** Its last character closes the last row, which does not parse without it. */
  rows(records: object[]): string;
}

/** A delivery's attempts fit no cell, and are a log of their own. */
const COLUMNS: Record<Log, string[]> = {
  events: ['id', 'tenantId', 'type', 'messageId', 'channels', 'idempotencyKey', 'orderingKey', 'createdAt', 'payload'],
  deliveries: [
    ...[
      'id',
      'tenantId',
      'webhookId',
      'eventId',
      'messageId',
      'eventType',
      'status',
      'cycle',
      'attemptCount',
      'responseStatus',
    ],
    ...['nextAttemptAt', 'createdAt', 'finishedAt', 'payload'],
  ],
  attempts: [
    ...['id', 'tenantId', 'webhookId', 'deliveryId', 'eventId', 'cycle', 'number', 'isSuccessful', 'url'],
    ...['requestHeaders', 'responseStatus', 'responseHeaders', 'responseBody', 'errorCode', 'error', 'latencyMs'],
    ...['policyName', 'policyVersion', 'rule', 'retryAt', 'reason'].map((field) => `decision.${field}`),
    'createdAt',
  ],
};

/** Without it, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = '\ufeff';

/**
 * A spreadsheet that splits at semicolons or tabs does not see the quotes around a cell, so to it a new cell starts
 * after each of those, and after a line break. A negative number on a line of its own, as in indented JSON, is no formula.
 */
const INNER_FORMULA = /[;\t\r\n][ "]*(?=[=+\-@＝＋－＠])(?!-[\d.]+,?[\r\n])/g;

function escapeInnerFormulas(text: string): string {
  return text.replace(INNER_FORMULA, "$&'");
}

function json(frame: Omit<Format, 'rows'>): Format {
  return { ...frame, rows: (records) => records.map((record) => JSON.stringify(record)).join(frame.between) };
}

function csv(log: Log): Format {
  const columns = COLUMNS[log];
  const header = `${BYTE_ORDER_MARK}${columns.join(',')}\r\n`;
  const rows = (records: object[]): string =>
    stringify(records, {
      columns,
      record_delimiter: '\r\n',
      eof: false,
      quoted: true,
      quoted_empty: true,
      // Receivers and tenants write much of this text, and the operator opens it in a spreadsheet.
      escape_formulas: true,
      cast: {
        date: (date) => date.toISOString(),
        boolean: String,
        string: escapeInnerFormulas,
        object: (value) => escapeInnerFormulas(JSON.stringify(value)),
      },
    });
  return { contentType: 'text/csv', start: header, between: '\r\n', end: '\r\n', empty: header, rows };
}

export const FORMATS = {
  json: () => json({ contentType: 'application/json', start: '[\n', between: ',\n', end: '\n]\n', empty: '[]\n' }),
  jsonl: () => json({ contentType: 'application/x-ndjson', start: '', between: '\n', end: '\n', empty: '' }),
  csv,
} satisfies Record<string, (log: Log) => Format>;
