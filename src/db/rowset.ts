import pg from 'pg';
import { snakeCase } from 'typeorm/util/StringUtils.js';

const { TEXT, INT4, INT8, BOOL, TIMESTAMPTZ }: Record<keyof typeof pg.types.builtins, number> = pg.types.builtins;
const POSTGRES_EPOCH_MS = Date.UTC(2000, 0, 1);

interface Codec {
  oid: number;
  /** No less than the bytes that the value takes. */
  room(value: never): number;
  /** Returns the offset after the value. */
  write(buffer: Buffer, value: never, offset: number): number;
}

/** Up to this length, a call into Node's encoder costs more than the characters do. */
const SHORT_CHARS = 40;

function writeText(buffer: Buffer, text: string, offset: number): number {
  let index = 0;
  if (text.length <= SHORT_CHARS) {
    for (let code; (code = text.charCodeAt(index)) < 128; index++) buffer[offset + index] = code;
  }
  return offset + (index === text.length ? index : buffer.write(text, offset));
}

function writeInt64(buffer: Buffer, value: number, offset: number): number {
  const high = Math.floor(value / 2 ** 32);
  return buffer.writeUInt32BE(value - high * 2 ** 32, buffer.writeInt32BE(high, offset));
}

function arrayLiteral(texts: string[]): string {
  return texts.length === 0 ? '{}' : `{${texts.map((text) => `"${text.replace(/["\\]/g, '\\$&')}"`).join()}}`;
}

const codecs = {
  text: {
    oid: TEXT,
    room: (text: string) => (text.length < 256 ? 3 * text.length : Buffer.byteLength(text)),
    write: writeText,
  },
  /** Postgres has no array of arrays that differ in length, so each travels as its literal. */
  'text[]': {
    oid: TEXT,
    room: (texts: string[]) => texts.reduce((sum, { length }) => sum + 3 * length + 3, 2),
    write: (buffer, texts: string[], offset) => writeText(buffer, arrayLiteral(texts), offset),
  },
  integer: { oid: INT4, room: () => 4, write: (buffer, value: number, offset) => buffer.writeInt32BE(value, offset) },
  bigint: { oid: INT8, room: () => 8, write: writeInt64 },
  boolean: { oid: BOOL, room: () => 1, write: (buffer, value: boolean, offset) => buffer.writeInt8(+value, offset) },
  /** Given in milliseconds since the epoch. */
  timestamptz: {
    oid: TIMESTAMPTZ,
    room: () => 8,
    write: (buffer, ms: number, offset) => writeInt64(buffer, Math.round(ms - POSTGRES_EPOCH_MS) * 1000, offset),
  },
} satisfies Record<string, Codec>;

type ColumnType = keyof typeof codecs;

/** An array in Postgres's binary format, which neither side has to escape or parse. pg sends a Buffer as it is. */
function binaryArray(codec: Codec, values: unknown[]): Buffer {
  const header = [1, 1, codec.oid, values.length, 1]; // dimensions, may hold nulls, type, length, first index
  const room = values.reduce<number>((sum, value) => sum + (value == null ? 0 : codec.room(value as never)), 0);
  const buffer = Buffer.allocUnsafe(room + 4 * (header.length + values.length));
  let offset = header.reduce((at, word) => buffer.writeInt32BE(word, at), 0);
  // Over arrays of so many kinds, an iterator is not optimised away and makes an object for each value.
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    const start = offset + 4;
    const end = value == null ? start : codec.write(buffer, value as never, start);
    buffer.writeInt32BE(value == null ? -1 : end - start, offset);
    offset = end;
  }
  return buffer.subarray(0, offset);
}

/**
 * Hands many rows to one statement, as one array parameter for each column, numbered from `first`.
 * In SQL the columns have their names in snake case.
 */
export class Rowset<Row> {
  private readonly columns: [keyof Row & string, ColumnType][];

  constructor(
    columns: { [Name in keyof Row]?: ColumnType },
    private readonly first = 1,
  ) {
    this.columns = Object.entries(columns) as [keyof Row & string, ColumnType][];
  }

  /** The number of the first parameter that this set leaves free. */
  get next(): number {
    return this.first + this.columns.length;
  }

  /** The columns' names, for the column list of an insert. */
  get names(): string {
    return this.columns.map(([name]) => snakeCase(name)).join(', ');
  }

  /** The rows, for a FROM clause. */
  as(alias: string): string {
    const rows = `unnest(${this.columns.map(([name]) => this.array(name)).join(', ')}) as ${alias}(${this.names})`;
    if (this.columns.every(([, type]) => type !== 'text[]')) return rows;
    return `(select ${this.columns.map(([name, type]) => `${snakeCase(name)}::${type}`).join(', ')} from ${rows}) as ${alias}`;
  }

  /** One whole column, for `= any(…)`. */
  array(column: keyof Row & string): string {
    const index = this.columns.findIndex(([name]) => name === column);
    const [, type] = this.columns[index]!;
    return `$${this.first + index}::${type === 'text[]' ? 'text' : type}[]`;
  }

  values(rows: Row[]): Buffer[] {
    return this.columns.map(([name, type]) =>
      binaryArray(
        codecs[type],
        rows.map((row) => row[name]),
      ),
    );
  }
}
